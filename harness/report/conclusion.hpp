#pragma once

#include <string>

#include "model/answer.hpp"
#include "model/comparison.hpp"

namespace lockstep::report {

/// Gives the verdict in words, as it ends a report in a terminal.
std::string conclusion(const Comparison& comparison);

/// Does the same, with all that points to a cause.
Headline headline_of(const Comparison& comparison);

/// Gives sentences on the causes of the case that the verdict is about.
std::vector<std::string> profiled_causes(const Comparison& comparison);

}  // namespace lockstep::report
