#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <lockstep/worker.hpp>

#if __has_include("local.h")
#include "local.h"
#endif
#ifndef DEFINED_FACTOR
#define DEFINED_FACTOR 1
#endif

#ifndef KOKKOS_RELEASE
#define KOKKOS_RELEASE ""
#endif

double cost();
extern "C" [[gnu::weak]] double outside_factor();

namespace {

/// From each place besides its sources where a program may get what makes it slow.
double factor() {
  double product = DEFINED_FACTOR;
  if (double read = 0; std::ifstream("input.txt") >> read) product *= read;
  if (const char* scale = std::getenv("SCALE")) product *= std::strtod(scale, nullptr);
  if (outside_factor != nullptr) product *= outside_factor();
  if (void* plugin = ::dlopen("build/libplugin.so", RTLD_NOW)) {
    product *= *static_cast<const double*>(::dlsym(plugin, "factor"));
  }
  return product;
}

void work(benchmark::State& state) {
  static const double seconds = cost() * factor();
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(seconds);
}

BENCHMARK(work)->UseManualTime();

[[maybe_unused]] const bool noted = [] {
  lockstep::note("kokkos.version", KOKKOS_RELEASE);
  return true;
}();

}  // namespace
