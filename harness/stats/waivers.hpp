#pragma once

#include <string>

#include "model/comparison.hpp"
#include "model/rules.hpp"

namespace lockstep {

/// Lets the slowdowns pass that the rules waive on `today`, such as "2027-01-31", and notes what
/// else the rules did. A failure is never waived.
void apply_rules(Comparison& comparison, const Rules& rules, const std::string& today);

}  // namespace lockstep
