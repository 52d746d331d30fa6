#include "halo/exchange.hpp"

namespace lockstep::kernels::halo {
namespace {

struct Pack {
  Doubles field;
  Indices cells;
  Doubles buffer;

  KOKKOS_FUNCTION void operator()(int i) const { buffer(i) = field(cells(i)); }
};

struct Unpack {
  Doubles field;
  Indices cells;
  Doubles buffer;

  KOKKOS_FUNCTION void operator()(int i) const { field(cells(i)) = buffer(i); }
};

}  // namespace

Exchange::Exchange(const Grid& grid, Buffers buffers, const LaunchConfig& config)
    : courier_(staging_for(buffers)), config_(config) {
  const Decomposition ranks;
  std::vector<int> border;
  std::vector<int> ghosts;
  for (const Int3& direction : neighbor_directions(grid)) {
    Int3 begin{};
    Int3 end{};
    for (int axis = 0; axis < 3; ++axis) {
      begin[axis] = direction[axis] > 0 ? grid.cells - grid.width : 0;
      end[axis] = direction[axis] < 0 ? grid.width : grid.cells;
    }
    const int first = static_cast<int>(border.size());
    for_each_cell(begin, end, [&](Int3 cell) {
      border.push_back(grid.index(cell));
      // The receiver's cube lies one further on, so it knows the cell by a place one cube back.
      for (int axis = 0; axis < 3; ++axis) cell[axis] -= direction[axis] * grid.cells;
      ghosts.push_back(grid.index(cell));
    });
    const std::pair<int, int> part(first, static_cast<int>(border.size()));
    transfers_.push_back({ranks.route(direction), part, part});
  }

  border_cells_ = to_device("halo::border_cells", border);
  ghost_cells_ = to_device("halo::ghost_cells", ghosts);
  send_ = Doubles("halo::send", border.size());
  receive_ = Doubles("halo::receive", ghosts.size());
}

void Exchange::run(const Doubles& field, PhaseClock& phases) const {
  launch("halo::pack", config_, send_.extent_int(0), Pack{field, border_cells_, send_});
  lap(phases, "pack");

  courier_.exchange(send_, receive_, transfers_);
  lap(phases, "exchange");

  launch("halo::unpack", config_, receive_.extent_int(0), Unpack{field, ghost_cells_, receive_});
  lap(phases, "unpack");
}

}  // namespace lockstep::kernels::halo
