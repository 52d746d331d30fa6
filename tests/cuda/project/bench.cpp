#include <benchmark/benchmark.h>

void scale_on_gpu();

namespace {

void scale(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) scale_on_gpu();
}

BENCHMARK(scale);

}  // namespace
