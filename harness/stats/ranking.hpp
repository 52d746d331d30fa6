#pragma once

#include <vector>

#include "model/run.hpp"

namespace lockstep::stats {

/// Orders rivals by cost, the cheapest first. A placing's row is the index of its rounds.
///
/// A rival is tied for best unless it is shown to be slower, by an estimate past `threshold`.
/// Equal rivals all come out tied at least 95 times in 100.
std::vector<RankedCase> rank(const std::vector<std::vector<Cost>>& rounds, double threshold);

}  // namespace lockstep::stats
