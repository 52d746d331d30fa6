// Google Benchmark's JSON, for compare.py and the dashboards that read it.

#include <cmath>
#include <map>
#include <numeric>

#include "judge/trimmed.hpp"
#include "report/outputs/formats.hpp"

namespace lockstep::publish {
namespace {

using Ordered = nlohmann::ordered_json;

std::vector<double> nanoseconds_in(const Row& row, const std::string& side) {
  const bool is_alone = row.json->contains("status");
  const std::optional<double> rate =
      number(*row.json, (is_alone ? "per_second" : side + "_per_second").c_str());
  std::vector<double> times;
  if (rate.value_or(0) <= 0) return times;
  for (const Json& round : list(*row.json, (is_alone ? "rounds" : side + "_rounds").c_str())) {
    if (round.is_number()) times.push_back(1e9 * round.get<double>());
  }
  if (times.empty()) times.push_back(1e9 / *rate);
  return times;
}

void add_benchmark(Ordered& all, const std::string& name, std::size_t family,
                   const std::vector<double>& times) {
  const auto add = [&](const std::string& statistic, std::size_t index, double time) {
    Ordered row = {{"name", statistic.empty() ? name : name + "_" + statistic},
                   {"family_index", family},
                   {"per_family_instance_index", 0},
                   {"run_name", name},
                   {"run_type", statistic.empty() ? "iteration" : "aggregate"},
                   {"repetitions", times.size()}};
    row.update(statistic.empty()
                   ? Ordered{{"repetition_index", index}}
                   : Ordered{{"aggregate_name", statistic}, {"aggregate_unit", "time"}});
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

std::string side_to_benchmark_json(const Saved& saved, const std::string& side) {
  Ordered json = {{"context",
                   {{"date", text(field(saved.json, "made"), "time")},
                    {"executable", text(field(field(saved.json, "sides"), side.c_str()), "name")},
                    {"caches", Ordered::array()},  // Bencher requires it.
                    {"library_build_type", "release"},
                    {"json_schema_version", 1}}},
                  {"benchmarks", Ordered::array()}};
  std::map<std::string, const Row*> rows;  // By name, so that both sides have one order.
  for (const Row& row : saved.rows) {
    const Row*& chosen =
        rows[row.cell.empty() ? row.name : row.name + "/cell:" + row.cell.substr(1)];
    if (chosen == nullptr || row.basis == "live") chosen = &row;
  }
  std::size_t family = 0;
  for (const auto& [name, row] : rows)
    add_benchmark(json["benchmarks"], name, family++, nanoseconds_in(*row, side));
  return json.dump(2) + "\n";
}

}  // namespace

std::string to_benchmark_json(const Saved& saved) {
  return side_to_benchmark_json(saved, "new");
}

std::string to_old_benchmark_json(const Saved& saved) {
  return side_to_benchmark_json(saved, "old");
}

}  // namespace lockstep::publish
