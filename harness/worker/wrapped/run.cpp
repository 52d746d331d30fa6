// The linker's --wrap puts these functions before benchmark::RunSpecifiedBenchmarks, so that a
// program with a main of its own is a worker as it stands.

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "worker/benchmark_runner.hpp"
#include "worker/registry.hpp"
#include "worker/serve.hpp"

namespace lockstep::worker {
namespace {

using Reporter = benchmark::BenchmarkReporter;

/// Stands in for one of the program's calls, if the harness started it. Returns what that would.
std::optional<std::size_t> serve_instead(const std::string& filter) {
  static bool has_served = false;
  if (registry().is_in_control) return std::nullopt;
  static const std::string endpoint = take_endpoint();
  if (endpoint.empty()) {
    [[maybe_unused]] static const bool once = (register_added_cases(false), true);
    return std::nullopt;
  }

  take_control(registry().options);
  if (!std::exchange(has_served, true)) {
    serve_harness(endpoint, registry().options, filter);
  } else if (!list_benchmarks(filter).empty()) {
    give_up(Error(
        ExitCode::failed,
        "it calls RunSpecifiedBenchmarks more than once, and only the first call would be measured",
        "Register every benchmark, with its parameters as Args, before one call."));
  }
  const std::size_t count = list_benchmarks(filter).size();
  registry().is_in_control = false;
  return count;
}

}  // namespace

// Wraps one overload, by its mangled parameters, which harness/CMakeLists.txt lists too.
#define LOCKSTEP_WRAP(mangled, parameters, arguments, filter)                                      \
  std::size_t real_run parameters asm("__real__ZN9benchmark22RunSpecifiedBenchmarksE" mangled);    \
  std::size_t wrapped_run parameters asm("__wrap__ZN9benchmark22RunSpecifiedBenchmarksE" mangled); \
  std::size_t wrapped_run parameters {                                                             \
    const std::optional<std::size_t> count = serve_instead(filter);                                \
    return count ? *count : real_run arguments;                                                    \
  }

// NOLINTBEGIN(misc-use-internal-linkage)
LOCKSTEP_WRAP("v", (), (), own_filter())
LOCKSTEP_WRAP("PNS_17BenchmarkReporterE", (Reporter * display), (display), own_filter())
LOCKSTEP_WRAP("PNS_17BenchmarkReporterES1_", (Reporter * display, Reporter* file), (display, file),
              own_filter())
#if defined(_GLIBCXX_USE_CXX11_ABI) && _GLIBCXX_USE_CXX11_ABI
#define LOCKSTEP_STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
LOCKSTEP_WRAP(LOCKSTEP_STRING, (std::string filter), (std::move(filter)), filter)
LOCKSTEP_WRAP("PNS_17BenchmarkReporterE" LOCKSTEP_STRING, (Reporter * display, std::string filter),
              (display, std::move(filter)), filter)
LOCKSTEP_WRAP("PNS_17BenchmarkReporterES1_" LOCKSTEP_STRING,
              (Reporter * display, Reporter* file, std::string filter),
              (display, file, std::move(filter)), filter)
#endif
// NOLINTEND(misc-use-internal-linkage)

}  // namespace lockstep::worker
