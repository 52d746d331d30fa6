// What Google Benchmark sources in the wild do. None of it knows of Lockstep, but for the one call
// in main. WORK multiplies the work, and NO_DEVICE=0 gives one case the device that it needs.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <lockstep/worker.hpp>
#include <thread>
#include <vector>

namespace {

long setting(const char* name, long otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::strtol(value, nullptr, 10);
}

long work = 0;  // From main, as a program's own start-up would set it.

void churn(long count) {
  double value = 1;
  for (long i = 0; i < count * work; ++i) {
    value = 1 + 1 / value;
    benchmark::DoNotOptimize(value);
  }
}

class Table : public benchmark::Fixture {
 public:
  using Fixture::SetUp;
  using Fixture::TearDown;
  void SetUp(const benchmark::State& state) override { rows.assign(state.range(0), 100); }
  void TearDown(const benchmark::State& /*state*/) override { rows.clear(); }

  std::vector<long> rows;
};

BENCHMARK_DEFINE_F(Table, scan)(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    for (const long row : rows) churn(row);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetComplexityN(state.range(0));
  state.counters["rows"] = benchmark::Counter(1, benchmark::Counter::kIsIterationInvariantRate);
  state.SetLabel("with a label");
}
BENCHMARK_REGISTER_F(Table, scan)->Range(8, 64)->Complexity();

void steady(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) churn(1000);
}
BENCHMARK(steady)->Name("threaded")->Threads(2)->UseRealTime();
BENCHMARK(steady)->Name("fixed")->Iterations(100);

void manual(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(1e-4 * static_cast<double>(work));
}
BENCHMARK(manual)->UseManualTime();

void paused(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    state.PauseTiming();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    state.ResumeTiming();
    churn(10000);
  }
}
BENCHMARK(paused);

void batched(benchmark::State& state) {
  while (state.KeepRunningBatch(10)) churn(1000);
}
BENCHMARK(batched);

void costly(benchmark::State& state) {
  std::this_thread::sleep_for(std::chrono::milliseconds(setting("SET_UP_MS", 20)));
  for ([[maybe_unused]] auto _ : state) churn(10);
}
BENCHMARK(costly);

void on_device(benchmark::State& state) {
  if (setting("NO_DEVICE", 1) != 0) {
    state.SkipWithError("there is no device");
    return;
  }
  steady(state);
}
BENCHMARK(on_device);

}  // namespace

int main(int argc, char** argv) {
  work = setting("WORK", 1);
  return lockstep::worker_main(argc, argv);
}
