// This file writes Google Benchmark's JSON, for compare.py and the dashboards that read it.

#include <cmath>
#include <map>
#include <numeric>

#include "report/outputs/formats.hpp"
#include "stats/estimate.hpp"
#include "store/json.hpp"

namespace lockstep::report {
namespace {

std::vector<double> in_nanoseconds(std::vector<double> times) {
  for (double& time : times) time *= 1e9;
  return times;
}

void add_benchmark(Json& all, const std::string& name, std::size_t family,
                   const std::vector<double>& times) {
  const auto add = [&](const std::string& statistic, std::size_t index, double time) {
    Json row = {{"name", statistic.empty() ? name : name + "_" + statistic},
                {"family_index", family},
                {"per_family_instance_index", 0},
                {"run_name", name},
                {"run_type", statistic.empty() ? "iteration" : "aggregate"},
                {"repetitions", times.size()}};
    row.update(statistic.empty() ? Json{{"repetition_index", index}}
                                 : Json{{"aggregate_name", statistic}, {"aggregate_unit", "time"}});
    // No CPU time is measured, but compare.py divides by it.
    row.update({{"threads", 1},
                {"iterations", statistic.empty() ? 1 : times.size()},
                {"real_time", time},
                {"cpu_time", time},
                {"time_unit", "ns"}});
    all.push_back(std::move(row));
  };
  for (std::size_t i = 0; i < times.size(); ++i) add("", i, times[i]);
  if (times.size() < 2) return;
  const auto count = static_cast<double>(times.size());
  const double mean = std::accumulate(times.begin(), times.end(), 0.0) / count;
  double squares = 0;
  for (const double time : times) squares += (time - mean) * (time - mean);
  add("mean", 0, mean);
  add("median", 0, stats::median(times));
  add("stddev", 0, std::sqrt(squares / (count - 1)));
}

std::string side_to_benchmark_json(const Document& document, bool is_old) {
  Json json = {{"context",
                {{"date", document.made.time},
                 {"executable", is_old ? document.old_name : document.new_name},
                 {"caches", Json::array()},  // Bencher requires it.
                 {"library_build_type", "release"},
                 {"json_schema_version", 1}}},
               {"benchmarks", Json::array()}};
  std::map<std::string, const Record*> rows;  // They go by name, so that both sides have one order.
  for (const Record& row : document.records) {
    const Record*& chosen =
        rows[row.cell ? row.name + "/cell:" + std::to_string(*row.cell + 1) : row.name];
    if (chosen == nullptr || row.basis == "live") chosen = &row;
  }
  std::size_t family = 0;
  for (const auto& [name, row] : rows)
    add_benchmark(json["benchmarks"], name, family++,
                  in_nanoseconds(is_old ? row->old_seconds : row->new_seconds));
  return to_text(json) + "\n";
}

}  // namespace

std::string to_benchmark_json(const Document& document) {
  return side_to_benchmark_json(document, false);
}

std::string to_old_benchmark_json(const Document& document) {
  return side_to_benchmark_json(document, true);
}

}  // namespace lockstep::report
