#pragma once

#include <vector>

#include "common/launch.hpp"
#include "halo/grid.hpp"

namespace lockstep::kernels::halo {

/// Where the buffers that MPI sees live. `host` copies them there and back even on a host back end.
enum class Buffers { device, host };

/// Fills a field's ghost cells: pack, exchange, unpack, with one message for each neighbour.
class Exchange {
 public:
  Exchange(const Grid& grid, Buffers buffers, const LaunchConfig& config);

  void run(const Doubles& field, PhaseClock& phases) const;

  /// What each rank sends in one exchange, to itself included.
  std::size_t bytes() const { return send_.size() * sizeof(double); }

 private:
  using HostDoubles = Kokkos::View<double*, Kokkos::HostSpace>;

  Buffers buffers_;
  LaunchConfig config_;
  std::vector<world::Transfer> transfers_;
  Indices border_cells_;
  Indices ghost_cells_;
  Doubles send_;
  Doubles receive_;
  HostDoubles staged_send_;
  HostDoubles staged_receive_;
};

}  // namespace lockstep::kernels::halo
