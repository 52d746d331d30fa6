#pragma once

#include <utility>
#include <vector>

#include "common/launch.hpp"
#include "halo/grid.hpp"

namespace lockstep::kernels::halo {

/// Copies a field's border cells to one buffer, and such a buffer to its ghost cells.
class Packing {
 public:
  /// What goes to one neighbour, and where it lies in the buffer.
  struct Part {
    Int3 direction;
    std::pair<int, int> range;
  };

  Packing(const Grid& grid, std::vector<Int3> directions, const LaunchConfig& config);

  const std::vector<Part>& parts() const { return parts_; }
  int size() const { return border_cells_.extent_int(0); }

  void pack(const Doubles& field, const Doubles& buffer) const;
  void unpack(const Doubles& buffer, const Doubles& field) const;

 private:
  LaunchConfig config_;
  std::vector<Part> parts_;
  int row_length_;
  int whole_rows_ = 0;  ///< The buffer starts with this many rows that are whole in the field too.
  Indices border_cells_;
  Indices ghost_cells_;
};

}  // namespace lockstep::kernels::halo
