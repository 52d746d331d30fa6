#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace lockstep::report {

/// Gives sentences such as "3 of 84 cases run changed code: `solve` and 5 more functions. 81 are
/// unchanged." There are none if every case was to be timed.
std::vector<std::string> describe_changes(const Comparison& comparison);

}  // namespace lockstep::report
