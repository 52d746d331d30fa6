#pragma once

#include <string>

#include "model/result.hpp"
#include "report/terminal.hpp"

namespace lockstep {

/// One workload's launch configurations in `result`, with their kernels' figures.
std::string render(const Ranking& ranking, const Result& result, const Terminal& terminal);

}  // namespace lockstep
