#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <string>
#include <vector>

#include "model/samples.hpp"

/// Drives Google Benchmark from within. All differences between its releases are behind this
/// header.
namespace lockstep::worker {

struct BenchmarkRun {
  Status status = Status::measured;
  std::string reason;
  Sample sample;
};

std::vector<std::string> list_benchmarks();

/// Runs one benchmark for about a turn: for `iterations`, if this release and the benchmark allow.
BenchmarkRun run_benchmark(const std::string& name, std::int64_t iterations);

/// With one set-up and one iteration, unless it fixes more.
BenchmarkRun run_benchmark_once(const std::string& name);

/// Runs what the command line selects, and prints nothing.
void run_benchmarks_silently();

void skip_benchmark(benchmark::State& state, const std::string& reason);

}  // namespace lockstep::worker
