#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#ifndef SET_UP_CHECKS
#define SET_UP_CHECKS 0
#endif
#ifndef EARLIER_BYTES
#define EARLIER_BYTES 0
#endif
#ifndef PLANT
#define PLANT (-1)
#define PLANT_PERCENT 0
#endif

inline constexpr int length = 1000;

template <class T, int... Index>
bool any_is_negative(const std::vector<T>& values,
                     std::integer_sequence<int, Index...> /*checked*/) {
  return (... || (values[7 * Index] < 0));
}

/// An iteration is 100 passes of `Loop` over two arrays that fit the first cache. The set-up and
/// the loop are in one function, as in most benchmarks.
template <class T, class Loop>
void run_loop(benchmark::State& state, int passes, Loop loop) {
  std::vector<char> earlier(16 + EARLIER_BYTES);
  benchmark::DoNotOptimize(earlier.data());
  std::vector<T> x(length);
  std::vector<T> y(length);
  for (int i = 0; i < length; ++i) x[i] = y[i] = static_cast<T>(1 + i % 7);
  benchmark::DoNotOptimize(x.data());
  benchmark::DoNotOptimize(y.data());
  if (any_is_negative(x, std::make_integer_sequence<int, SET_UP_CHECKS>())) {
    state.SkipWithError("the input is negative");
  }
  // It is not DoNotOptimize, with which GCC 12 can lose the value when it sanitizes addresses.
  const volatile int unknown_length = length;
  const int count = unknown_length;
  for ([[maybe_unused]] auto _ : state) {
    for (int pass = 0; pass < passes; ++pass) {
      benchmark::DoNotOptimize(loop(x.data(), y.data(), count));
      benchmark::ClobberMemory();
    }
  }
}

template <class T, class Loop>
void add_loop(int number, const std::string& name, Loop loop) {
  const int passes = 100 + static_cast<int>(number == PLANT) * PLANT_PERCENT;
  benchmark::RegisterBenchmark(("case:" + std::to_string(number) + "/" + name).c_str(),
                               run_loop<T, Loop>, passes, loop);
}

void add_searches();
