#pragma once

#include <vector>

#include "common/decomposition.hpp"
#include "common/kokkos.hpp"

namespace lockstep::kernels::halo {

/// One rank's cube of a periodic grid. Its own cells run from 0 to `cells` on each axis; the ghost
/// cells, copies of its neighbours', reach `width` further on both sides.
struct Grid {
  int cells;
  int width;
  int neighbors;  ///< 6 (faces) or 26 (edges and corners too).

  KOKKOS_FUNCTION int edge() const { return cells + 2 * width; }
  KOKKOS_FUNCTION int index(int x, int y, int z) const {
    return ((x + width) * edge() + y + width) * edge() + z + width;
  }
  int index(const Int3& cell) const { return index(cell[0], cell[1], cell[2]); }
  int volume() const { return edge() * edge() * edge(); }
};

/// Calls `visit` for each cell in [begin, end), in memory order.
template <class Visit>
void for_each_cell(const Int3& begin, const Int3& end, const Visit& visit) {
  for (int x = begin[0]; x < end[0]; ++x) {
    for (int y = begin[1]; y < end[1]; ++y) {
      for (int z = begin[2]; z < end[2]; ++z) visit(Int3{x, y, z});
    }
  }
}

/// 1 for the direction of a face, 2 of an edge, 3 of a corner.
inline int axes_crossed(const Int3& direction) {
  return std::abs(direction[0]) + std::abs(direction[1]) + std::abs(direction[2]);
}

inline bool has_neighbor(const Grid& grid, const Int3& direction) {
  return axes_crossed(direction) == 1 || (axes_crossed(direction) > 1 && grid.neighbors == 26);
}

inline std::vector<Int3> neighbor_directions(const Grid& grid) {
  std::vector<Int3> directions;
  for_each_cell({-1, -1, -1}, {2, 2, 2}, [&](const Int3& direction) {
    if (has_neighbor(grid, direction)) directions.push_back(direction);
  });
  return directions;
}

}  // namespace lockstep::kernels::halo
