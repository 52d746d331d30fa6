#pragma once

#include <functional>
#include <vector>

#include "model/matrix.hpp"
#include "model/run.hpp"

namespace lockstep::stats {

/// Orders rivals by cost, the cheapest first. A placing's row is the index of its rounds.
///
/// A rival is tied for best unless it is shown to be slower, by an estimate past `threshold`.
/// Equal rivals all come out tied at least 95 times in 100.
std::vector<RankedCase> rank(const std::vector<std::vector<Cost>>& rounds, double threshold);

/// Gives the best cell over each range of sizes, for each sweep and each lone case of a matrix that
/// was timed. Only a cell that is `faster` can beat the reference. Of cells that are within the
/// threshold of each other, the one that needs clearly less memory wins.
std::vector<Advice> advise(const Matrix& matrix, const Rules& rules);

}  // namespace lockstep::stats
