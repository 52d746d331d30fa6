#pragma once

#include <optional>
#include <string>
#include <vector>

#include "readers/tally.hpp"

namespace lockstep::readers {

/// One row of Google Benchmark's report, from JSON or CSV.
struct BenchmarkRow {
  std::size_t line = 0;
  std::string name;
  std::string run_name;  ///< These three are empty in old reports, and in CSV.
  std::string run_type;
  std::string aggregate_name;
  std::string family;
  std::string time_unit;
  std::optional<double> real_time;
  double iterations = 1;
  bool error = false;
  bool skipped = false;
  std::string message;
};

/// The rows of one launch.
void add_benchmark_rows(const std::vector<BenchmarkRow>& rows, Tally& tally);

}  // namespace lockstep::readers
