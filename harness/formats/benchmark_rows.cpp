#include "formats/benchmark_rows.hpp"

#include <algorithm>

#include "formats/lines.hpp"

namespace lockstep::readers {
namespace {

using Names = std::unordered_set<std::string>;

struct Aggregate {
  std::string of;
  std::string statistic;
};

/// Without a run type, only a suffix tells. A benchmark may also be called "BM_mean", so a mean
/// must have its standard deviation somewhere.
std::optional<Aggregate> aggregate_in(const BenchmarkRow& row, const Names& names) {
  const std::size_t bar = std::min(row.name.rfind('_'), row.name.size());
  Aggregate found{row.name.substr(0, bar), row.name.substr(std::min(bar + 1, row.name.size()))};
  if (!row.run_name.empty()) found.of = row.run_name;
  if (!row.aggregate_name.empty()) found.statistic = row.aggregate_name;
  const bool is_fit = found.statistic == "BigO" || found.statistic == "RMS";
  const bool has_siblings =
      names.contains(found.of + "_stddev") && names.contains(found.of + "_mean");
  return !row.run_type.empty() || is_fit || has_siblings ? std::optional(found) : std::nullopt;
}

void add_row(const BenchmarkRow& row, const std::string& name, RunBuilder& builder,
             double spread = 0) {
  const std::string family = row.family.empty() ? "" : "family:" + row.family;
  const Entry entry{row.line, name, family};
  if (row.error && row.iterations > 0) {
    builder.add_missing(entry, Status::failed, row.message);
  } else if (row.error || row.skipped) {
    builder.add_missing(entry, Status::skipped, row.error ? no_result(row.message) : row.message);
  } else if (!row.real_time) {
    builder.add_missing(entry, Status::skipped, no_result("real_time is not a number"));
  } else {
    static const std::map<std::string, double> units = {
        {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
    const auto unit = units.find(row.time_unit.empty() ? "ns" : row.time_unit);
    if (unit == units.end())
      builder.refuse(row.line, excerpt(row.time_unit) + " is no unit of time");
    const double scale = unit->second / row.summed_threads;
    Printed figure = *row.real_time;
    figure.spread = spread;
    // An aggregate counts its repetitions as iterations.
    if (name == row.name) figure.timed_seconds = figure.value * scale * row.iterations;
    builder.add(entry, {"real_time", unit->first, false, scale}, figure);
  }
}

}  // namespace

void BenchmarkRows::add(const BenchmarkRow& row) {
  if (row.name.empty()) builder_.refuse(row.line, "this benchmark has no name");
  if (row.run_type != "iteration") {
    doubtful_.push_back(row);
    return;
  }
  add_row(row, row.name, builder_);
  known_.insert(row.name);
}

void BenchmarkRows::finish() {
  builder_.saw_format("Google Benchmark");
  Names names;
  for (const BenchmarkRow& row : doubtful_) names.insert(row.name);
  std::vector<std::pair<const BenchmarkRow*, Aggregate>> aggregates;
  for (const BenchmarkRow& row : doubtful_) {
    if (auto aggregate = aggregate_in(row, names)) {
      aggregates.emplace_back(&row, std::move(*aggregate));
    } else {
      add_row(row, row.name, builder_);
      known_.insert(row.name);
    }
  }
  std::map<std::string, double> deviations;
  for (const auto& [row, aggregate] : aggregates) {
    if (aggregate.statistic == "stddev" && row->real_time)
      deviations[aggregate.of] = row->real_time->value;
  }
  // A report may hold nothing but aggregates. One of them then stands in.
  for (const char* statistic : {"median", "mean"}) {
    for (const auto& [row, aggregate] : aggregates) {
      if (aggregate.statistic == statistic && known_.insert(aggregate.of).second) {
        add_row(*row, aggregate.of, builder_,
                row->real_time ? deviations[aggregate.of] / row->real_time->value : 0);
      }
    }
  }
}

}  // namespace lockstep::readers
