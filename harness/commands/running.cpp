#include "commands/running.hpp"

#include <fmt/core.h>

#include <random>

#include "base/text.hpp"
#include "build/locks.hpp"
#include "commands/budget.hpp"
#include "commands/configurations.hpp"
#include "commands/network.hpp"
#include "judge/memory.hpp"
#include "judge/round_cost.hpp"
#include "judge/sequential.hpp"
#include "measure/selection.hpp"
#include "sides/layouts.hpp"

namespace lockstep {
namespace {

Result run_copies(const ProbedSide& side, std::size_t copies, const Settings& settings,
                  bool a_round_for_each = true) {
  constexpr std::size_t rounds_to_rank = 2UL * placements_a_cycle;
  const std::vector<ProbedSide> sides(copies, side);
  const std::vector<std::string> names = select_cases(sides, settings);
  const auto need = [&](const CaseSeries& series) {
    const bool ranked = copies == 1 && has_rivals(series.name, names);
    const std::size_t rounds = ranked ? rounds_to_rank : stats::looks(series.placements).front();
    return rounds_of(series) < rounds ? std::optional(Need()) : std::nullopt;
  };
  const Measurement measurement = measure_undisturbed(
      sides, names, settings, {need, {settings.budget.count(), 0, a_round_for_each}});

  Result result = result_of(measurement, 0, side);
  result.kernels = side.resources.kernels;
  result.notes.insert(result.notes.end(), side.resources.notes.begin(), side.resources.notes.end());
  for (std::size_t i = 0; i < result.cases.size(); ++i) {
    for (const SideSeries& copy : measurement.cases[i].sides) {
      if (copy.status == Status::failed) result.cases[i].series = copy;
    }
  }
  return result;
}

std::size_t copies_for_storing(const ProbedSide& side, const Settings& settings) {
  return side.side.command.empty() || settings.time_slice ? 2 : 1;
}

}  // namespace

Measurement measure_undisturbed(std::vector<ProbedSide> sides,
                                const std::vector<std::string>& names, const Settings& settings,
                                const StopRule& stop) {
  const std::vector<std::string> notes = lay_out(sides, settings);
  const auto host = reserve_host_for(
      Activity::measuring, [&](const std::string& line) { settings.progress(line, true); });
  Measurement measurement = measure(sides, names, settings, stop, std::random_device()());
  measurement.notes.insert(measurement.notes.end(), notes.begin(), notes.end());
  return measurement;
}

Result run_alone(const ProbedSide& side, const Settings& settings) {
  Result result = run_copies(side, 1, settings);
  rank_configurations(result, side, settings);
  if (exit_code(result) == ExitCode::pass) add_traffic(result, side, 1, settings);
  return result;
}

Result run_beside_itself(const ProbedSide& side, const Settings& settings) {
  return run_copies(side, copies_for_storing(side, settings), settings);
}

Result run_within_budget(const ProbedSide& side, const Settings& settings) {
  constexpr std::size_t most_named = 10;
  Result result = run_copies(side, copies_for_storing(side, settings), settings, false);
  std::vector<std::string> unreached;
  std::erase_if(result.cases, [&](const CaseResult& row) {
    if (row.series.status == Status::absent) unreached.push_back(row.name);
    return row.series.status == Status::absent;
  });
  if (unreached.empty()) return result;
  const std::string count = counted(unreached.size(), "case");
  if (unreached.size() > most_named) {
    unreached.resize(most_named);
    unreached.emplace_back("and more");
  }
  result.notes.push_back(fmt::format(
      "The budget did not reach {}: {}. They have no stored figures, but a check still compares "
      "them with the kept worker. --budget gives more time.",
      count, join(unreached, ", ")));
  return result;
}

std::map<std::string, double> costs_of(const ProbedSide& side,
                                       const std::vector<std::string>& names,
                                       const Settings& settings) {
  const auto nothing = [](const CaseSeries&) { return std::optional<Need>(); };
  std::map<std::string, double> costs;
  for (const CaseSeries& series :
       measure_undisturbed({side, side}, names, settings, {nothing, {}}).cases) {
    if (rounds_of(series) > 0) costs[series.name] = seconds_for_a_verdict(series);
  }
  return costs;
}

Result result_of(const Measurement& measurement, std::size_t side, const ProbedSide& probed) {
  Result result{probed.fingerprint, {}, measurement.notes};
  std::vector<const SideSeries*> all;
  for (const CaseSeries& series : measurement.cases) {
    const SideSeries& own = series.sides[side];
    result.cases.push_back({series.name, own,
                            own.status == Status::measured
                                ? stats::overall_cost(own.rounds, series.placements)
                                : Cost{}});
    all.push_back(&own);
  }
  result.hosts = probed.hosts;
  result.peak_bytes = stats::typical_peaks(stats::peaks_of(all));
  result.overhead = measurement.overhead;
  return result;
}

ExitCode exit_code(const Result& result) {
  ExitCode code = ExitCode::absent;
  for (const CaseResult& row : result.cases) {
    if (row.series.status == Status::failed) return ExitCode::failed;
    if (row.series.status == Status::measured) code = ExitCode::pass;
  }
  return code;
}

}  // namespace lockstep
