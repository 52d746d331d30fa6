#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include <map>
#include "formats/run_builder.hpp"
#include "model/samples.hpp"

namespace lockstep::readers {

/// This is one row of Google Benchmark's report, in any of its forms.
struct BenchmarkRow {
  std::size_t line = 0;
  std::string name;
  std::string run_name;  ///< These three are empty in old reports, and in CSV.
  std::string run_type;
  std::string aggregate_name;
  std::string family;
  std::string time_unit;
  std::optional<Printed> real_time;
  double iterations = 1;
  double summed_threads = 1;  ///< From 1.9 on, real_time is their sum, and before it their mean.
  bool error = false;
  bool skipped = false;
  std::string message;
};

/// Says whether a report with this context sums a row's time over its threads.
bool sums_threads(const Properties& context);

/// This holds the rows of one launch.
class BenchmarkRows {
 public:
  explicit BenchmarkRows(RunBuilder& builder) : builder_(builder) { builder.begin_run(); }

  void add(const BenchmarkRow& row);
  void finish();

 private:
  RunBuilder& builder_;
  std::unordered_set<std::string> known_;  ///< These rows have a figure.
  std::deque<BenchmarkRow> doubtful_;      ///< They may be aggregates.
};

/// This holds what one launch of a Google Benchmark program reports of one benchmark.
struct Repetitions {
  struct One {
    Sample sample;
    double cpu_seconds = 0;
  };

  Status status = Status::absent;
  std::string reason;
  std::vector<One> all;
};

/// Gives the mean over all of them, or 0 if there are none.
double seconds_of_an_iteration(const Repetitions& repetitions);

/// Reads those of each benchmark from a report in JSON. Throws if that is damaged.
std::map<std::string, Repetitions> read_repetitions(const std::string& text);

}  // namespace lockstep::readers
