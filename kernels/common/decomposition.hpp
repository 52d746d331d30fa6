#pragma once

#include <array>

#include "common/world.hpp"

namespace lockstep::kernels {

using Int3 = std::array<int, 3>;

/// The ranks as a periodic 3-D grid, as near to a cube as their number allows.
class Decomposition {
 public:
  explicit Decomposition(int rank = world::rank(), int ranks = world::size());

  const Int3& grid() const { return grid_; }
  const Int3& position() const { return position_; }

  /// Sends to the neighbour in `direction`, whose components are -1, 0 or 1.
  world::Route route(const Int3& direction) const;
  world::Route route(int axis, int sign) const;

 private:
  int rank_at(const Int3& direction, int sign) const;

  Int3 grid_;
  Int3 position_;
};

}  // namespace lockstep::kernels
