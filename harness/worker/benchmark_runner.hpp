#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/benchmark_names.hpp"
#include "model/samples.hpp"

/// Drives Google Benchmark from within. All differences between its releases are behind this
/// header.
namespace lockstep::worker {

struct BenchmarkRun {
  Status status = Status::measured;
  std::string reason;
  Sample sample;           ///< It counts steps.
  double cpu_seconds = 0;  ///< They are those of the loop.
  std::int64_t threads = 1;
  std::int64_t repetitions = 1;

  /// Google Benchmark is asked for steps, and each thread takes them in each repetition.
  std::int64_t iterations_per_step() const { return threads * repetitions; }
};

/// Gives the names that the filter selects. An empty one selects all.
std::vector<std::string> list_benchmarks(const std::string& filter);

/// Gives the filter that the program itself has set, if any.
std::string own_filter();

/// Says whether this release can be told how many iterations to run.
bool can_count_iterations();

/// Says whether it runs as many steps as it is asked for. From 1.8 on, that goes before its own
/// MinTime.
bool obeys_count(const std::string& name);

std::string min_time_flag(double seconds);

/// Runs one benchmark for `iterations` or, if they are 0 or cannot be told, for a least time.
BenchmarkRun run_benchmark(const std::string& name, std::int64_t iterations, double min_time);

/// Runs what the command line selects, and prints nothing.
void run_benchmarks_silently();

/// Ends a run with no work, so that it is not run again for more iterations. A skip would do too,
/// but Google Benchmark crashes if it skips all that it runs of a family with a Complexity.
void finish_benchmark(benchmark::State& state, const std::string& name);

void skip_benchmark(benchmark::State& state, const std::string& reason);

}  // namespace lockstep::worker
