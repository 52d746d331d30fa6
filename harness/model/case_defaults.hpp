#pragma once

#include <string_view>

#include "model/samples.hpp"

/// What a case says of its threshold and its turns, or else what its name's family has by default.
namespace lockstep {

double own_threshold(std::string_view case_name, const Workload& workload);

/// 0 leaves it to the harness.
double own_turn_seconds(std::string_view case_name, const Workload& workload);

}  // namespace lockstep
