#pragma once

#include <string>
#include <vector>

#include "model/samples.hpp"

namespace lockstep::readers {

/// What one launch of a Google Benchmark program reports of one benchmark.
struct Repetitions {
  struct One {
    Sample sample;
    double cpu_seconds = 0;
  };

  Status status = Status::absent;
  std::string reason;
  std::vector<One> all;
};

/// The mean over all of them; 0 if there are none.
double seconds_of_an_iteration(const Repetitions& repetitions);

/// Of the benchmarks with any of these names, in a report in JSON. Throws if that is damaged.
Repetitions read_repetitions(const std::string& report, const std::vector<std::string>& names);

}  // namespace lockstep::readers
