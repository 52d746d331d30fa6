// A plain loop on an OpenMP team. With PERIOD set, every so many steps add half to the total.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <string>

namespace {

void team(benchmark::State& state) {
  const char* setting = std::getenv("PERIOD");
  const long period = setting == nullptr ? 0 : std::stol(setting);
  long steps = 0;
  for ([[maybe_unused]] auto _ : state) {
    const long length = 500'000 * (period > 0 && ++steps % period == 0 ? 1 + period / 2 : 1);
#pragma omp parallel
    {
      double x = 0.3;
      for (long left = length; left > 0; --left) x = 3.9 * x * (1 - x);
      benchmark::DoNotOptimize(x);
    }
  }
}
BENCHMARK(team);

}  // namespace
