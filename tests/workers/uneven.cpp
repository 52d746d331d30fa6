// Cases whose cost is not in their typical step, and suites whose cases cost very unlike amounts.
// The environment sets what goes wrong.
//
//   PERIOD   every so many steps of "rare" do extra work: PERCENT of all (10 by default)
//   GROWTH   each step of "growing" is longer than the last, by this share of the first
//   POLLER   if set, a thread spins for as long as "polled" is set up
//   SET_UP   milliseconds that the first call of "cached" takes
//   TWICE    "name" adds two cases of one name; "measure" adds one that calls measure twice
//   CHEAP    adds so many cases of a microsecond, in place of all those above
//   SLOWER   those of them whose number is a multiple of this have PERCENT more work
//   COSTLY   adds a case whose step takes so many seconds
//   MEASURE  if set, the cases use lockstep::measure

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <lockstep/measure.hpp>
#include <string>
#include <thread>
#include <utility>

namespace {

std::string setting(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : value;
}

double number(const char* name, const char* fallback = "0") {
  return std::stod(setting(name, fallback));
}

/// About so many microseconds, in a chain that no placement can speed up.
[[gnu::noinline]] void work(double microseconds) {
  thread_local double x = 0.3;
  for (long left = std::lround(530 * microseconds); left > 0; --left) x = 3.9 * x * (1 - x);
  benchmark::DoNotOptimize(x);
}

template <class Step>
void repeat(benchmark::State& state, Step step) {
  static const bool measures = !setting("MEASURE").empty();
  if (measures) {
    lockstep::measure(state, step);
  } else {
    for ([[maybe_unused]] auto _ : state) step();
  }
}

void rare(benchmark::State& state) {
  const auto period = std::lround(number("PERIOD"));
  const double extra = 1000 * static_cast<double>(period) * number("PERCENT", "10") / 100;
  long steps = 0;
  repeat(state, [&] { work(1000 + (period > 0 && ++steps % period == 0 ? extra : 0)); });
}

void growing(benchmark::State& state) {
  const double growth = number("GROWTH");
  double steps = 0;
  repeat(state, [&] { work(100 * (1 + growth * steps++)); });
}

void polled(benchmark::State& state) {
  std::atomic<bool> done = setting("POLLER").empty();
  std::thread poller([&] {
    while (!done) work(1);
  });
  repeat(state, [] { work(100); });
  done = true;
  poller.join();
}

void cached(benchmark::State& state) {
  const double first = 1000 * number("SET_UP");
  static bool is_filled = false;
  repeat(state, [&] { work(100 + (std::exchange(is_filled, true) ? 0 : first)); });
}

void steady(benchmark::State& state, double microseconds) {
  repeat(state, [&] { work(microseconds); });
}

void measured_twice(benchmark::State& state) {
  lockstep::measure(state, [] { work(10); });
  lockstep::measure(state, [] { work(20); });
}

void add_cheap_cases() {
  const auto slower = std::lround(number("SLOWER"));
  for (long index = 1; index <= std::lround(number("CHEAP")); ++index) {
    const double more = slower > 0 && index % slower == 0 ? number("PERCENT", "10") / 100 : 0;
    // NOLINTNEXTLINE(readability-redundant-string-cstr): Google Benchmark 1.7 needs it.
    benchmark::RegisterBenchmark(("cheap:" + std::to_string(index) + "/").c_str(), steady,
                                 1 + more);
  }
}

[[maybe_unused]] const bool registered = [] {
  if (number("COSTLY") > 0) benchmark::RegisterBenchmark("costly", steady, 1e6 * number("COSTLY"));
  if (number("CHEAP") > 0) {
    add_cheap_cases();
    return true;
  }
  benchmark::RegisterBenchmark("rare", rare);
  benchmark::RegisterBenchmark("growing", growing);
  benchmark::RegisterBenchmark("polled", polled);
  benchmark::RegisterBenchmark("cached", cached);
  if (setting("TWICE") == "name") benchmark::RegisterBenchmark("rare", steady, 1);
  if (setting("TWICE") == "measure") benchmark::RegisterBenchmark("twice", measured_twice);
  return true;
}();

}  // namespace
