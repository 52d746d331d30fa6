#include "halo/stencil.hpp"

#include <algorithm>

#include "common/launch_facts.hpp"

namespace lockstep::kernels::halo {
namespace {

/// A GPU thread takes one cell, so that neighbouring threads read neighbouring memory. A CPU thread
/// takes a row, which the compiler turns into vector instructions.
struct Stencil {
  Grid grid;
  Indices offsets;
  Doubles field;
  Doubles next;

  KOKKOS_FUNCTION int run_length() const { return device_is_host ? grid.cells : 1; }
  int runs() const { return grid.cells * grid.cells * grid.cells / run_length(); }

  KOKKOS_FUNCTION void operator()(int run) const {
    const int length = run_length();
    const int cell = run * length;
    const int row = cell / grid.cells;
    const int first = grid.index(row / grid.cells, row % grid.cells, cell % grid.cells);
    const double* in = &field(first);
    double* out = &next(first);
    const int points = offsets.extent_int(0);
    const double weight = 0.5 / points;

    for (int z = 0; z < length; ++z) out[z] = 0.5 * in[z];
    for (int point = 0; point < points / 2; ++point) {  // Points come in opposite pairs.
      const int offset = offsets(point);
      for (int z = 0; z < length; ++z) out[z] += weight * (in[z - offset] + in[z + offset]);
    }
  }
};

/// Sorted, so that the first half holds one point of each opposite pair.
std::vector<int> stencil_offsets(const Grid& grid) {
  std::vector<int> offsets;
  for (const Int3& point : stencil_points(grid)) {
    offsets.push_back(grid.index(point) - grid.index(0, 0, 0));
  }
  std::sort(offsets.begin(), offsets.end());
  return offsets;
}

}  // namespace

std::vector<Int3> stencil_points(const Grid& grid) {
  std::vector<Int3> points;
  for (const Int3& way : neighbor_directions(grid)) {
    for (int reach = axes_crossed(way) == 1 ? 1 : grid.width; reach <= grid.width; ++reach) {
      points.push_back({way[0] * reach, way[1] * reach, way[2] * reach});
    }
  }
  return points;
}

Diffusion::Diffusion(const Grid& grid, Buffers buffers, const LaunchConfig& config)
    : grid_(grid),
      config_(config),
      exchange_(grid, buffers, config),
      offsets_(to_device("halo::offsets", stencil_offsets(grid))),
      field_("halo::field", grid.volume()),
      next_("halo::next", grid.volume()) {}

Attributes Diffusion::describe(const LaunchConfig& config) {
  return describe_launch<Stencil>("halo::Stencil", config);
}

void Diffusion::step() {
  exchange_.run(field_, phases_);
  const Stencil stencil{grid_, offsets_, field_, next_};
  launch("halo::stencil", config_, stencil.runs(), stencil);
  std::swap(field_, next_);
  lap(phases_, "stencil");
}

}  // namespace lockstep::kernels::halo
