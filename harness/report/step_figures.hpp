#pragma once

#include <string>

#include "model/finding.hpp"

namespace lockstep::report {

/// Whether a row is shown by the time of a step, and not in a unit of its own.
bool is_shown_by_time(const Finding& row);

/// Its timesteps a second, or else the first of its counters that is a rate: "GB/s 12.30 -> 5.100".
/// Empty if it has neither.
std::string main_rate(const Finding& row, const std::string& arrow);

/// The rest of its counters, likewise.
std::string other_counters(const Finding& row);

}  // namespace lockstep::report
