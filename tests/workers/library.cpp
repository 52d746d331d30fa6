// A worker whose time goes to a shared library, as an MPI benchmark's goes to MPI.
#include <benchmark/benchmark.h>

double pair_energy(double spacing);

namespace {

void pairs(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    double energy = pair_energy(0.01);
    benchmark::DoNotOptimize(energy);
  }
}

BENCHMARK(pairs);

}  // namespace
