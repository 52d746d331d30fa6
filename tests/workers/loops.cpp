// Plain loops that are easy to time wrongly. It is built both as it is and linked to Lockstep. All
// but "partly_timed" report times of their own making, so that tests get sure verdicts.
//
//   COST     multiplies the part of each case that a careless harness would miss
//   CELLS    how many items an iteration of "items" processes
//   UNTIMED  how much work "partly_timed" does outside its clock
//   STEPS    a file that gets a byte for each iteration of the cases that fix ten
//   MAIN     "locale" or "filter", for what main does besides

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <locale>
#include <string>
#include <thread>
#include <utility>

namespace {

double setting(const char* name, double otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::strtod(value, nullptr);
}

/// Its first iteration stands for the clock's own cost, which is all that a run of one would show.
void short_steps(benchmark::State& state) {
  const double seconds = 1e-6 * setting("COST", 1);
  bool is_first = true;
  for ([[maybe_unused]] auto _ : state)
    state.SetIterationTime(std::exchange(is_first, false) ? 2e-5 : seconds);
}
BENCHMARK(short_steps)->Name("min_time")->UseManualTime()->MinTime(0.05);
BENCHMARK(short_steps)->Name("threads")->UseManualTime()->Threads(16);
BENCHMARK(short_steps)->Name("aggregates")->UseManualTime()->Repetitions(3)->ReportAggregatesOnly();
BENCHMARK(short_steps)->Name("display")->UseManualTime()->Repetitions(3)->DisplayAggregatesOnly();

/// It loses the CPU once, while its turns are being sized.
void delayed(benchmark::State& state) {
  static bool was_delayed = false;
  if (state.max_iterations > 50 && !std::exchange(was_delayed, true))
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
  short_steps(state);
}
BENCHMARK(delayed)->UseManualTime();

template <int>
void makes_a_table(benchmark::State& state) {
  static bool has_table = false;
  for ([[maybe_unused]] auto _ : state)
    state.SetIterationTime(std::exchange(has_table, true) ? 1e-3 : 0.011 * setting("COST", 1));
}
BENCHMARK(makes_a_table<1>)->Name("first_call")->UseManualTime()->Iterations(1);
BENCHMARK(makes_a_table<2>)->Name("first_run")->UseManualTime()->Iterations(12);

/// COST multiplies its iteration `costly`, or all of them if that is -1. The first takes `first`.
void ten_steps(benchmark::State& state, int costly, double first) {
  int step = 0;
  for ([[maybe_unused]] auto _ : state) {
    state.SetIterationTime((step == 0 ? first : 0.2) *
                           (costly == step || costly < 0 ? setting("COST", 1) : 1));
    ++step;
    if (const char* steps = std::getenv("STEPS")) std::ofstream(steps, std::ios::app) << '.';
  }
}
BENCHMARK_CAPTURE(ten_steps, even, -1, 0.2)->UseManualTime()->Iterations(10);
BENCHMARK_CAPTURE(ten_steps, first, 0, 0.2)->UseManualTime()->Iterations(10);
BENCHMARK_CAPTURE(ten_steps, last, 9, 0.2)->UseManualTime()->Iterations(10);
BENCHMARK_CAPTURE(ten_steps, cold, -1, 0.6)->UseManualTime()->Iterations(10);

void needs_ten_steps(benchmark::State& state) {
  ten_steps(state, -1, 0.2);
  if (state.iterations() != 10) std::abort();
}
BENCHMARK(needs_ten_steps)->UseManualTime()->Iterations(10);

void items(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(1e-4 * setting("COST", 1));
  state.SetItemsProcessed(state.iterations() * static_cast<int>(setting("CELLS", 100)));
}
BENCHMARK(items)->UseManualTime();

/// It forgets to multiply by its iterations.
void miscounted(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(1e-4 * setting("COST", 1));
  state.SetBytesProcessed(4096);
}
BENCHMARK(miscounted)->UseManualTime();

bool is_filled = false;

/// Its set-up is so slow that it gets launches of its own.
void fill(benchmark::State& state) {
  if (!std::exchange(is_filled, true)) std::this_thread::sleep_for(std::chrono::milliseconds(160));
  for ([[maybe_unused]] auto _ : state) state.SetIterationTime(1e-3);
}
BENCHMARK(fill)->UseManualTime();

void query(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state)
    state.SetIterationTime(is_filled ? 1e-3 * setting("COST", 1) : 1e-4);
}
BENCHMARK(query)->UseManualTime();

/// It skips, so it leaves after one round. Where launches are slow, even `fill` shares them all.
void load(benchmark::State& state) {
  is_filled = true;
  state.SkipWithError("there is nothing to time");
}
BENCHMARK(load);

/// On the old side, it takes the same time after `load` as by itself.
void lookup(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state)
    state.SetIterationTime(1e-3 * (is_filled ? setting("COST", 1) : 1));
}
BENCHMARK(lookup)->UseManualTime();

void multiply(double count) {
  unsigned long value = 3;
  for (auto left = static_cast<long>(count); left > 0; --left) {
    value = value * value + 1;
    asm volatile("" : "+r"(value));
  }
}

void partly_timed(benchmark::State& state) {
  const double untimed = 2e4 * setting("UNTIMED", 1);
  const double timed = 1e5 * setting("COST", 1);
  for ([[maybe_unused]] auto _ : state) {
    multiply(untimed);
    const auto start = std::chrono::steady_clock::now();
    multiply(timed);
    state.SetIterationTime(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
}
BENCHMARK(partly_timed)->UseManualTime();

/// It reports a model's time, which is a little longer than its work takes on an idle host.
void modelled(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    const std::clock_t end = std::clock() + CLOCKS_PER_SEC * 6 / 10'000;
    while (std::clock() < end) multiply(1e3);
    state.SetIterationTime(1e-3);
  }
}
BENCHMARK(modelled)->UseManualTime();

class Thousands : public std::numpunct<char> {
 protected:
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

int main(int argc, char** argv) {
  const char* given = std::getenv("MAIN");
  const std::string besides = given == nullptr ? "" : given;
  if (besides == "locale") std::locale::global(std::locale(std::locale(), new Thousands));
  benchmark::Initialize(&argc, argv);
  if (besides == "filter") benchmark::SetBenchmarkFilter("^items");
  benchmark::RunSpecifiedBenchmarks();
}
