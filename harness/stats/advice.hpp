#pragma once

#include <functional>
#include <vector>

#include "model/matrix.hpp"

namespace lockstep::stats {

/// For each sweep and each lone case of a matrix that was timed, the best cell over each range of
/// sizes. Only a cell that is `faster` can beat the reference. Of cells that are within the
/// threshold of each other, the one that needs clearly less memory wins.
std::vector<Advice> advise(const Matrix& matrix, const Rules& rules);

}  // namespace lockstep::stats
