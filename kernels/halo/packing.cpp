#include "halo/packing.hpp"

#include <algorithm>

namespace lockstep::kernels::halo {
namespace {

struct Pack {
  Doubles field;
  Indices cells;
  Doubles buffer;

  KOKKOS_FUNCTION void operator()(int i) const { buffer(i) = field(cells(i)); }
  void copy_run(int i, int length) const { std::copy_n(&field(cells(i)), length, &buffer(i)); }
};

struct Unpack {
  Doubles field;
  Indices cells;
  Doubles buffer;

  KOKKOS_FUNCTION void operator()(int i) const { field(cells(i)) = buffer(i); }
  void copy_run(int i, int length) const { std::copy_n(&buffer(i), length, &field(cells(i))); }
};

/// A host's thread takes a row at a time, and needs no index for each cell of a whole one.
template <class Copy>
struct ByRows {
  Copy copy;
  int row_length;
  int whole_rows;

  void operator()(int row) const {
    const int begin = row * row_length;
    if (row < whole_rows) {
      copy.copy_run(begin, row_length);
      return;
    }
    const int end = std::min(begin + row_length, copy.cells.extent_int(0));
    for (int i = begin; i < end; ++i) copy(i);
  }
};

template <class Copy>
void launch_copy(const std::string& label, const LaunchConfig& config, const ByRows<Copy>& rows) {
  const int count = rows.copy.cells.extent_int(0);
  if constexpr (device_is_host) {
    launch(label, config, (count + rows.row_length - 1) / rows.row_length, rows);
  } else {
    launch(label, config, count, rows.copy);
  }
}

bool has_whole_rows(const Int3& direction) {
  return direction[2] == 0;
}

}  // namespace

Packing::Packing(const Grid& grid, std::vector<Int3> directions, const LaunchConfig& config)
    : config_(config), row_length_(grid.cells) {
  std::stable_partition(directions.begin(), directions.end(), has_whole_rows);
  std::vector<int> border;
  std::vector<int> ghosts;
  for (const Int3& direction : directions) {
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
    const int past = static_cast<int>(border.size());
    parts_.push_back({direction, {first, past}});
    if (has_whole_rows(direction)) whole_rows_ = past / row_length_;
  }
  border_cells_ = to_device("halo::border_cells", border);
  ghost_cells_ = to_device("halo::ghost_cells", ghosts);
}

void Packing::pack(const Doubles& field, const Doubles& buffer) const {
  launch_copy<Pack>("halo::pack", config_,
                    {{field, border_cells_, buffer}, row_length_, whole_rows_});
}

void Packing::unpack(const Doubles& buffer, const Doubles& field) const {
  launch_copy<Unpack>("halo::unpack", config_,
                      {{field, ghost_cells_, buffer}, row_length_, whole_rows_});
}

}  // namespace lockstep::kernels::halo
