#include "readers/benchmark_rows.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "readers/lines.hpp"
#include "readers/units.hpp"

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
  if (row.run_type == "iteration") return std::nullopt;
  const std::size_t bar = std::min(row.name.rfind('_'), row.name.size());
  Aggregate found{row.name.substr(0, bar), row.name.substr(std::min(bar + 1, row.name.size()))};
  if (!row.run_name.empty()) found.of = row.run_name;
  if (!row.aggregate_name.empty()) found.statistic = row.aggregate_name;
  const bool is_fit = found.statistic == "BigO" || found.statistic == "RMS";
  const bool has_siblings =
      names.contains(found.of + "_stddev") && names.contains(found.of + "_mean");
  return !row.run_type.empty() || is_fit || has_siblings ? std::optional(found) : std::nullopt;
}

void add_row(const BenchmarkRow& row, const std::string& name, Tally& tally) {
  const std::string family = row.family.empty() ? "" : "family:" + row.family;
  const Entry entry{row.line, name, family};
  if (row.error && row.iterations > 0) {
    tally.add_lack(entry, Status::failed, row.message);
  } else if (row.error || row.skipped) {
    tally.add_lack(entry, Status::skipped, row.error ? no_result(row.message) : row.message);
  } else if (!row.real_time) {
    tally.add_lack(entry, Status::skipped, no_result("real_time is not a number"));
  } else {
    std::optional<Gauge> gauge = gauge_for(row.time_unit.empty() ? "ns" : row.time_unit);
    if (!gauge || gauge->more_is_better) {
      tally.refuse(row.line, excerpt(row.time_unit) + " is no unit of time");
    }
    gauge->metric = "real_time";
    tally.add(entry, *gauge, {*row.real_time});
  }
}

}  // namespace

void add_benchmark_rows(const std::vector<BenchmarkRow>& rows, Tally& tally) {
  tally.saw_format("Google Benchmark");
  tally.begin_run();
  Names names;
  for (const BenchmarkRow& row : rows) names.insert(row.name);
  Names known;
  std::vector<std::pair<const BenchmarkRow*, Aggregate>> aggregates;
  for (const BenchmarkRow& row : rows) {
    if (row.name.empty()) tally.refuse(row.line, "this benchmark has no name");
    if (auto aggregate = aggregate_in(row, names)) {
      aggregates.emplace_back(&row, std::move(*aggregate));
    } else {
      add_row(row, row.name, tally);
      known.insert(row.name);
    }
  }
  // A report may hold nothing but aggregates. One of them then stands in.
  for (const char* statistic : {"median", "mean"}) {
    for (const auto& [row, aggregate] : aggregates) {
      if (aggregate.statistic == statistic && known.insert(aggregate.of).second) {
        add_row(*row, aggregate.of, tally);
      }
    }
  }
}

}  // namespace lockstep::readers
