#pragma once

#include <vector>

#include "halo/exchange.hpp"

namespace lockstep::kernels::halo {

/// The cells that the stencil reads around its centre: `width` along each axis and, with 26
/// neighbours, one at that distance on each diagonal.
std::vector<Int3> stencil_points(const Grid& grid);

/// Diffusion on a periodic grid. In each timestep the ghost cells are refreshed, and each cell then
/// becomes half itself and half the mean of its stencil points.
class Diffusion {
 public:
  Diffusion(const Grid& grid, Buffers buffers, const LaunchConfig& config);

  /// See kernels::describe_launch. The main kernel is the stencil.
  static Attributes describe(const LaunchConfig& config);

  void step();

  const Grid& grid() const { return grid_; }
  const Doubles& field() const { return field_; }
  const Exchange& exchange() const { return exchange_; }
  PhaseClock& phases() { return phases_; }

 private:
  Grid grid_;
  LaunchConfig config_;
  Exchange exchange_;
  Indices offsets_;
  Doubles field_;
  Doubles next_;
  PhaseClock phases_;
};

}  // namespace lockstep::kernels::halo
