// Google Benchmark has no way to find a registered benchmark. The linker's --wrap puts these
// functions before its own, so that the worker knows those that fix their Iterations.

#include <cstdint>

#include "worker/registry.hpp"

using lockstep::worker::registry;

// The class left the namespace `internal` in 1.9.5, so only one of the two real functions exists.
#define LOCKSTEP_WRAP(name, mangled)                                                           \
  [[gnu::weak]] void* real_##name(void* benchmark, std::int64_t count) asm("__real_" mangled); \
  void* wrapped_##name(void* benchmark, std::int64_t count) asm("__wrap_" mangled);            \
  void* wrapped_##name(void* benchmark, std::int64_t count) {                                  \
    registry().fixed_iterations[benchmark] = {count, real_##name};                             \
    return real_##name(benchmark, count);                                                      \
  }

// NOLINTBEGIN(misc-use-internal-linkage)
LOCKSTEP_WRAP(internal_iterations, "_ZN9benchmark8internal9Benchmark10IterationsEl")
LOCKSTEP_WRAP(public_iterations, "_ZN9benchmark9Benchmark10IterationsEl")

void real_clear() asm("__real__ZN9benchmark25ClearRegisteredBenchmarksEv");
void wrapped_clear() asm("__wrap__ZN9benchmark25ClearRegisteredBenchmarksEv");
// NOLINTEND(misc-use-internal-linkage)

void wrapped_clear() {
  registry().fixed_iterations.clear();
  real_clear();
}
