#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/samples.hpp"

/// Drives Google Benchmark from within. All differences between its releases are behind this
/// header.
namespace lockstep::worker {

struct BenchmarkRun {
  Status status = Status::measured;
  std::string reason;
  Sample sample;
  double cpu_seconds = 0;  ///< Of the loop.
};

std::vector<std::string> list_benchmarks();

/// Whether this release can be told how many iterations to run.
bool can_count_iterations();

/// What a benchmark's name says of how it is run: its own MinTime or Iterations, and its clock.
std::optional<double> own_min_time(const std::string& name);
std::optional<double> own_iterations(const std::string& name);
bool is_timed_by_cpu(const std::string& name);

std::string min_time_flag(double seconds);

/// Runs one benchmark for `iterations` or, if they are 0 or cannot be told, for a least time.
BenchmarkRun run_benchmark(const std::string& name, std::int64_t iterations, double min_time);

/// With one set-up and one iteration, unless it fixes more.
BenchmarkRun run_benchmark_once(const std::string& name);

/// Runs what the command line selects, and prints nothing.
void run_benchmarks_silently();

/// Ends a run with no work, so that it is not run again for more iterations. A skip would do too,
/// but Google Benchmark crashes if it skips all that it runs of a family with a Complexity.
void finish_benchmark(benchmark::State& state);

void skip_benchmark(benchmark::State& state, const std::string& reason);

}  // namespace lockstep::worker
