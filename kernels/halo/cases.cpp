#include "halo/verify.hpp"

namespace lockstep::kernels::halo {
namespace {

void run(benchmark::State& state, const Grid& grid, Buffers buffers, const LaunchConfig& config) {
  Attributes attributes = Diffusion::describe(config);
  attributes.merge(BufferExchange::describe(staging_for(buffers)));
  Diffusion diffusion(grid, buffers, config);
  fill_with_wave(grid, diffusion.field());
  std::int64_t steps = 0;

  MeasureOptions options = timestep_options(diffusion.phases(), attributes);
  options.threshold = 0.05;
  options.verify = [&] { verify(diffusion, steps); };
  options.attributes["bytes_exchanged"] = std::to_string(diffusion.exchange().bytes());
  measure(
      state,
      [&] {
        diffusion.step();
        ++steps;
      },
      options);
}

void add_grid(int cells, int width, Size size = Size::normal) {
  for (const int neighbors : {6, 26}) {
    for (const Buffers buffers : {Buffers::device, Buffers::host}) {
      const Grid grid{cells, width, neighbors};
      add_cases(
          "halo/cells:" + std::to_string(cells) + "/width:" + std::to_string(width) +
              "/neighbors:" + std::to_string(neighbors) +
              (buffers == Buffers::device ? "/buffers:device" : "/buffers:host"),
          [grid, buffers](benchmark::State& state, const LaunchConfig& config) {
            run(state, grid, buffers, config);
          },
          size);
    }
  }
}

[[maybe_unused]] const bool added = [] {
  add_grid(16, 1);
  add_grid(24, 3);
  add_grid(40, 2);
  add_grid(256, 2, Size::large);
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::halo
