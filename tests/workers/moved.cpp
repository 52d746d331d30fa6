// A program that is not linked to Lockstep, whose one loop is twice as slow when it does not start
// a cache line, as real loops can be. OFFSET says where in its line it starts.

#include <benchmark/benchmark.h>

#include <cstdint>

asm(".pushsection .text.placed, \"ax\"\n.balign 64\n.skip " OFFSET "\n.popsection");

namespace {

[[gnu::noinline, gnu::section(".text.placed")]] double chain(double x) {
  volatile auto address = reinterpret_cast<std::uintptr_t>(&chain);
  const int steps = address % 64 == 0 ? 1000 : 2000;
  for (int i = 0; i < steps; ++i) x = x * 0.5 + 1;
  return x;
}

void loop(benchmark::State& state) {
  double x = 1;
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(x = chain(x));
}
BENCHMARK(loop);

}  // namespace

BENCHMARK_MAIN();
