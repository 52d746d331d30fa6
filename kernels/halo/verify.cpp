#include "halo/verify.hpp"

#include <cmath>
#include <stdexcept>

namespace lockstep::kernels::halo {
namespace {

constexpr double unset = -1;
constexpr double two_pi = 6.283185307179586;

/// This rank's place in the whole grid.
class GlobalGrid {
 public:
  explicit GlobalGrid(const Grid& grid) {
    const Decomposition ranks;
    for (int axis = 0; axis < 3; ++axis) {
      origin_[axis] = ranks.position()[axis] * grid.cells;
      size_[axis] = ranks.grid()[axis] * grid.cells;
    }
  }

  double label(const Int3& cell) const {
    double label = 0;
    for (int axis = 0; axis < 3; ++axis) {
      label = label * size_[axis] + (origin_[axis] + cell[axis] + size_[axis]) % size_[axis];
    }
    return label;
  }

  /// How far the wave, with one period along each axis, turns over `distance`.
  double turn(const Int3& distance) const {
    double periods = 0;
    for (int axis = 0; axis < 3; ++axis)
      periods += static_cast<double>(distance[axis]) / size_[axis];
    return two_pi * periods;
  }

  /// It rides on a constant, so that a long run never reaches slow subnormal numbers.
  double wave(const Int3& cell, double amplitude) const {
    return 2 + amplitude * std::cos(turn(origin_) + turn(cell));
  }

 private:
  Int3 origin_{};
  Int3 size_{};
};

/// Which neighbour owns the cell; zero for this rank's own.
Int3 direction_of(const Grid& grid, Int3 cell) {
  for (int& along : cell) along = along < 0 ? -1 : along / grid.cells;
  return cell;
}

bool is_owned(const Grid& grid, const Int3& cell) {
  return axes_crossed(direction_of(grid, cell)) == 0;
}

template <class Visit>
void for_each_cell_and_ghost(const Grid& grid, const Visit& visit) {
  const int end = grid.cells + grid.width;
  for_each_cell({-grid.width, -grid.width, -grid.width}, {end, end, end}, visit);
}

template <class Value>
void fill_owned(const Grid& grid, const Doubles& field, const Value& value) {
  const auto host = Kokkos::create_mirror_view(field);
  for_each_cell_and_ghost(grid, [&](const Int3& cell) {
    host(grid.index(cell)) = is_owned(grid, cell) ? value(cell) : unset;
  });
  Kokkos::deep_copy(field, host);
}

template <class IsRight>
void check_cells(const Grid& grid, const Doubles& field, const std::string& fault,
                 const IsRight& is_right) {
  const auto host = to_host(field);
  double wrong = 0;
  for_each_cell_and_ghost(grid, [&](const Int3& cell) {
    if (!is_right(cell, host(grid.index(cell)))) ++wrong;
  });
  wrong = world::sum(wrong);
  if (wrong > 0) throw std::runtime_error(fault + ": " + std::to_string(std::llround(wrong)));
}

}  // namespace

void fill_with_wave(const Grid& grid, const Doubles& field) {
  const GlobalGrid global(grid);
  fill_owned(grid, field, [&](const Int3& cell) { return global.wave(cell, 1); });
}

void check_wave(const Grid& grid, const Doubles& field, std::int64_t steps) {
  const GlobalGrid global(grid);
  const std::vector<Int3> points = stencil_points(grid);
  double damping = 0.5;
  for (const Int3& point : points) {
    damping += 0.5 * std::cos(global.turn(point)) / static_cast<double>(points.size());
  }
  const double amplitude = std::pow(damping, static_cast<double>(steps));
  const double tolerance = 1e-12 + 1e-14 * static_cast<double>(steps);
  check_cells(grid, field, "cells that differ from the exact solution",
              [&](const Int3& cell, double value) {
                return !is_owned(grid, cell) ||
                       std::abs(value - global.wave(cell, amplitude)) <= tolerance;
              });
}

void fill_with_labels(const Grid& grid, const Doubles& field) {
  const GlobalGrid global(grid);
  fill_owned(grid, field, [&](const Int3& cell) { return global.label(cell); });
}

void check_labels(const Grid& grid, const Doubles& field) {
  const GlobalGrid global(grid);
  check_cells(
      grid, field, "cells that are wrong after an exchange", [&](const Int3& cell, double value) {
        const bool filled = is_owned(grid, cell) || has_neighbor(grid, direction_of(grid, cell));
        return value == (filled ? global.label(cell) : unset);
      });
}

void verify(Diffusion& diffusion, std::int64_t steps) {
  const Grid& grid = diffusion.grid();
  check_wave(grid, diffusion.field(), steps);

  // A long run flattens the wave, and a flat field hides most faults.
  fill_with_wave(grid, diffusion.field());
  diffusion.step();
  check_wave(grid, diffusion.field(), 1);

  fill_with_labels(grid, diffusion.field());
  diffusion.exchange().run(diffusion.field(), diffusion.phases());
  check_labels(grid, diffusion.field());
}

}  // namespace lockstep::kernels::halo
