// An ordinary Google Benchmark source that knows nothing of Lockstep. WORK multiplies its work.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <utility>

namespace {

template <class>
void churn(benchmark::State& state) {
  const char* work = std::getenv("WORK");
  const auto count = state.range(0) * (work == nullptr ? 1 : std::strtol(work, nullptr, 10));
  for ([[maybe_unused]] auto _ : state) {
    double value = 1;
    for (int i = 0; i < count; ++i) {
      value = 1 + 1 / value;
      benchmark::DoNotOptimize(value);
    }
  }
}

BENCHMARK_TEMPLATE(churn, int)->Arg(1000);
BENCHMARK_TEMPLATE(churn, std::pair<int*, void (*)()>)->Arg(1000);
BENCHMARK_TEMPLATE(churn, char)->Arg(1000)->Repetitions(2)->ReportAggregatesOnly();

}  // namespace
