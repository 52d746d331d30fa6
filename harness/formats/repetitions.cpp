#include "formats/repetitions.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>

#include "base/benchmark_names.hpp"
#include "base/error.hpp"
#include "formats/benchmark_rows.hpp"
#include "formats/json_outline.hpp"

namespace lockstep::readers {
namespace {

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

Repetitions repetitions_in(const nlohmann::json& report, const std::vector<std::string>& names) {
  const bool has_sums =
      sums_threads({{"library_version", report.at("context").value("library_version", "")}});
  Repetitions found;
  for (const nlohmann::json& row : report.at("benchmarks")) {
    if (std::ranges::count(names, row.value("run_name", "")) == 0) continue;
    if (row.value("skipped", false)) return {Status::skipped, row.value("skip_message", ""), {}};
    if (row.value("error_occurred", false)) {
      const std::string message = row.value("error_message", "");
      if (row.value("iterations", 0.0) > 0) return {Status::failed, message, {}};
      return {Status::skipped, no_result(message), {}};
    }
    // A benchmark may report nothing but aggregates. Their mean then stands in.
    const bool stands_in = row.value("aggregate_name", "") == "mean" && found.all.empty();
    if (row.value("run_type", "") != "iteration" && !stands_in) continue;
    found.status = Status::measured;
    found.all.push_back(repetition_in(row, has_sums));
    if (found.all.back().sample.seconds <= 0) return {Status::failed, "it reported no time", {}};
  }
  return found;
}

}  // namespace

double seconds_of_an_iteration(const Repetitions& repetitions) {
  Sample sum;
  for (const Repetitions::One& one : repetitions.all) {
    sum.seconds += one.sample.seconds;
    sum.iterations += one.sample.iterations;
  }
  return sum.iterations == 0 ? 0 : sum.seconds / static_cast<double>(sum.iterations);
}

Repetitions read_repetitions(const std::string& report, const std::vector<std::string>& names) {
  try {
    return repetitions_in(nlohmann::json::parse(strict_json(report)), names);
  } catch (const std::exception& error) {
    throw Error(ExitCode::failed, std::string("its report cannot be read: ") + error.what());
  }
}

}  // namespace lockstep::readers
