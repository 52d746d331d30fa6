#include "formats/benchmark_rows.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>

#include "base/benchmark_names.hpp"
#include "base/error.hpp"
#include "formats/json_outline.hpp"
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

Repetitions::One repetition_in(const nlohmann::json& row, bool has_sums) {
  static const std::map<std::string, double> units = {
      {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const std::int64_t iterations = row.at("iterations");
  const double scale = units.at(row.at("time_unit")) * static_cast<double>(iterations);
  const double threads = has_sums ? row.value("threads", 1.0) : 1;
  Repetitions::One one{{iterations, row.at("real_time").get<double>() * scale / threads, {}},
                       row.at("cpu_time").get<double>() * scale};
  for (const auto& [key, value] : row.items()) {
    if (value.is_number_float() && key != "real_time" && key != "cpu_time")
      one.sample.counters[key] = value;
  }
  // A rate has been divided by the time that the case goes by. Releases differ in that for threads.
  const bool by_cpu = is_timed_by_cpu(row.value("run_name", ""));
  for (const std::string unit : {"item", "byte"}) {
    const auto rate = one.sample.counters.find(unit + "s_per_second");
    if (rate != one.sample.counters.end() && rate->second > 0 && row.value("threads", 1.0) == 1)
      one.sample.work[unit] = rate->second * (by_cpu ? one.cpu_seconds : one.sample.seconds);
  }
  return one;
}

void add_repetition(Repetitions& found, const nlohmann::json& row, bool has_sums) {
  if (found.status > Status::measured) return;
  // A benchmark may report nothing but aggregates. Their mean then stands in.
  const bool stands_in = row.value("aggregate_name", "") == "mean" && found.all.empty();
  if (row.value("skipped", false)) {
    found = {Status::skipped, row.value("skip_message", ""), {}};
  } else if (row.value("error_occurred", false)) {
    const std::string message = row.value("error_message", "");
    found = row.value("iterations", 0.0) > 0 ? Repetitions{Status::failed, message, {}}
                                             : Repetitions{Status::skipped, no_result(message), {}};
  } else if (row.value("run_type", "") == "iteration" || stands_in) {
    found.status = Status::measured;
    found.all.push_back(repetition_in(row, has_sums));
    if (found.all.back().sample.seconds <= 0) found = {Status::failed, "it reported no time", {}};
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

double seconds_of_an_iteration(const Repetitions& repetitions) {
  Sample sum;
  for (const Repetitions::One& one : repetitions.all) {
    sum.seconds += one.sample.seconds;
    sum.iterations += one.sample.iterations;
  }
  return sum.iterations == 0 ? 0 : sum.seconds / static_cast<double>(sum.iterations);
}

std::map<std::string, Repetitions> read_repetitions(const std::string& text) {
  try {
    const auto report = nlohmann::json::parse(strict_json(text));
    const bool has_sums =
        sums_threads({{"library_version", report.at("context").value("library_version", "")}});
    std::map<std::string, Repetitions> all;
    for (const nlohmann::json& row : report.at("benchmarks"))
      add_repetition(all[row.value("run_name", "")], row, has_sums);
    return all;
  } catch (const std::exception& error) {
    throw Error(ExitCode::failed, std::string("its report cannot be read: ") + error.what());
  }
}

}  // namespace lockstep::readers
