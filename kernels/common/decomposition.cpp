#include "common/decomposition.hpp"

namespace lockstep::kernels {
namespace {

/// The factors with the least sum, which gives a cubic box the least surface between ranks.
Int3 balanced_grid(int ranks) {
  Int3 best = {ranks, 1, 1};
  for (int z = 1; z * z * z <= ranks; ++z) {
    for (int y = z; y * y * z <= ranks; ++y) {
      const int x = ranks / (y * z);
      if (x * y * z == ranks && x + y + z < best[0] + best[1] + best[2]) best = {x, y, z};
    }
  }
  return best;
}

}  // namespace

Decomposition::Decomposition(int rank, int ranks)
    : grid_(balanced_grid(ranks)),
      position_{rank / (grid_[1] * grid_[2]), rank / grid_[2] % grid_[1], rank % grid_[2]} {}

world::Route Decomposition::route(const Int3& direction) const {
  return {rank_at(direction, 1), rank_at(direction, -1)};
}

world::Route Decomposition::route(int axis, int sign) const {
  Int3 direction{};
  direction[axis] = sign;
  return route(direction);
}

int Decomposition::rank_at(const Int3& direction, int sign) const {
  int rank = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int along = (position_[axis] + sign * direction[axis] + grid_[axis]) % grid_[axis];
    rank = rank * grid_[axis] + along;
  }
  return rank;
}

}  // namespace lockstep::kernels
