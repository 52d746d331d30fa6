#pragma once

#include <string>
#include <vector>

#include "measure/engine.hpp"
#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Gives a text such as "45 s" or "3.5 minutes".
std::string as_duration(double seconds);

/// Gives the budget for comparing `cases`. Unless the user named one, it grows to fit a suite that
/// can be decided in minutes. Whenever the usual one is too short, the user is told beforehand.
Seconds budget_for(const std::vector<Side>& sides, std::size_t cases, const Method& method);

/// Gives the least that a verdict on the case takes, on all its sides.
double seconds_for_a_verdict(const Schedule& schedule);

/// Names the undecided cases that take far more than their share of the budget, with an entry for
/// lockstep.toml. The result is empty if there are none.
Notes note_on_costly_cases(const Run& run, const Comparison& comparison);

}  // namespace lockstep
