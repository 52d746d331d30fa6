#pragma once

#include <vector>

#include "model/samples.hpp"

namespace lockstep::stats {

/// What an iteration cost in one round of `turns`, which were taken beside `reference`'s.
///
/// For each stratum, that is the reference's median times the median ratio of paired turns. The
/// strata are then weighted by how often they occur. Pass the reference twice for its own cost.
Cost round_cost(const Turns& reference, const Turns& turns);

/// The trimmed mean of each part of the rounds' costs.
Cost overall_cost(const std::vector<Cost>& rounds);

std::vector<double> log_ratios(const std::vector<Cost>& old_rounds,
                               const std::vector<Cost>& new_rounds);

}  // namespace lockstep::stats
