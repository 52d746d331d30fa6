#include <benchmark/benchmark.h>

#include "heat.hpp"

namespace {

constexpr int cells = 1000;

void step(benchmark::State& state) {
  const std::vector<double> now(cells, 1.0);
  std::vector<double> next(cells);
  for ([[maybe_unused]] auto _ : state) diffuse(now, next, 3.0);
  state.SetBytesProcessed(state.iterations() * 2 * cells * static_cast<int>(sizeof(double)));
}
BENCHMARK(step);

void sum(benchmark::State& state) {
  const std::vector<double> rod(cells, 1.0);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(total_heat(rod));
}
BENCHMARK(sum);

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("model", "heat");
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
