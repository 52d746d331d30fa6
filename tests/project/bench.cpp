#include <lockstep/worker.hpp>

#ifndef KOKKOS_RELEASE
#define KOKKOS_RELEASE ""
#endif

double cost();

namespace {

void work(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(cost());
}

BENCHMARK(work)->UseManualTime();

[[maybe_unused]] const bool noted = [] {
  lockstep::note("kokkos.version", KOKKOS_RELEASE);
  return true;
}();

}  // namespace
