// Packs the four faces of a halo whose rows are whole in memory. With COPY=kokkos or COPY=memcpy,
// it copies as many bytes in one piece instead, with Kokkos::deep_copy or with memcpy.

#include "halo/packing.hpp"

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace lockstep::kernels::halo {
namespace {

void run(benchmark::State& state, const Grid& grid) {
  const Packing packing(grid, {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}}, {});
  const Doubles field("field", grid.volume());
  const Doubles source("source", packing.size());
  const Doubles buffer("buffer", packing.size());
  Kokkos::deep_copy(field, 1.0);
  Kokkos::deep_copy(source, 1.0);
  const char* const setting = std::getenv("COPY");
  const std::string_view copy = setting == nullptr ? "" : setting;
  if (copy == "kokkos") {
    measure(state, [&] { Kokkos::deep_copy(buffer, source); });
  } else if (copy == "memcpy") {
    measure(state, [&] {
      std::memcpy(buffer.data(), source.data(), buffer.size() * sizeof(double));
      benchmark::ClobberMemory();
    });
  } else {
    measure(state, [&] { packing.pack(field, buffer); });
  }
}

[[maybe_unused]] const bool added = [] {
  for (const Grid grid : {Grid{16, 1, 6}, Grid{24, 3, 6}, Grid{40, 2, 6}, Grid{256, 2, 6}}) {
    add_case("cells:" + std::to_string(grid.cells) + "/width:" + std::to_string(grid.width),
             [grid](benchmark::State& state) { run(state, grid); });
  }
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::halo
