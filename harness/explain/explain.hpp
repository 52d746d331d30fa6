#pragma once

#include <vector>

#include "explain/causes.hpp"
#include "model/comparison.hpp"
#include "model/experiment.hpp"

namespace lockstep::explain {

/// Profiles one case on two sides, until the deadline at the latest. Whatever goes wrong is only
/// the profile's obstacle.
Explanation explain_case(const Subject& subject, const std::vector<Side>& pair,
                         const Experiment& experiment, Clock::time_point deadline);

/// Explains the cases that fail the gate, the worst first, as far as the time goes; or all, if the
/// experiment says so. A gate that passes takes no time. Several comparisons can share a
/// `deadline`.
void add_explanations(Comparison& comparison, const std::vector<Side>& pair,
                      const Experiment& experiment, Clock::time_point deadline);

}  // namespace lockstep::explain
