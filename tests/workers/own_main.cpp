// A Google Benchmark program that knows nothing of Lockstep, with a main of its own. It is built
// both as it is and linked to Lockstep::worker.
//
//   COST      multiplies the time of "scripted"
//   LATE      multiplies it again after the first 50 iterations of a run
//   FAULT     "error", "crash", "twice" or "phases"
//   argv[1]   if it is given, must be --scale=N, which multiplies that time too

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

namespace {

double scale = 1;

std::string setting(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : value;
}

void scripted(benchmark::State& state) {
  const double seconds = 1e-3 * scale * std::stod(setting("COST", "1"));
  const double late = std::stod(setting("LATE", "1"));
  if (setting("FAULT", "") == "crash") std::abort();
  int done = 0;
  for ([[maybe_unused]] auto _ : state)
    state.SetIterationTime(++done > 50 ? late * seconds : seconds);
  if (setting("FAULT", "") == "error") state.SkipWithError("the answer is wrong");
  state.counters["GB/s"] = benchmark::Counter(0.004, benchmark::Counter::kIsIterationInvariantRate);
  state.counters["MB"] = 4.5;
}

void unchanged(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(1e-3);
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument.starts_with("--benchmark_")) continue;
    if (!argument.starts_with("--scale=")) {
      std::cerr << "unknown option " << argument << '\n';
      return 2;
    }
    scale = std::strtod(argv[i] + std::string_view("--scale=").size(), nullptr);
  }
  std::cout << "started at " << std::chrono::system_clock::now().time_since_epoch().count() << '\n';
  benchmark::RegisterBenchmark("scripted", scripted)->UseManualTime();
  benchmark::RegisterBenchmark("with blanks (and more)", unchanged)->UseManualTime();
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("owner", "the program");  // What a second Shutdown would free again.
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ConsoleReporter second;  // Google Benchmark has freed its own.
  if (setting("FAULT", "") == "phases") {
    benchmark::RegisterBenchmark("later", unchanged)->UseManualTime();
    benchmark::RunSpecifiedBenchmarks(&second, "later");
  }
  if (setting("FAULT", "") == "twice") benchmark::RunSpecifiedBenchmarks(&second);
  benchmark::Shutdown();
  std::cout << "done\n";
}
