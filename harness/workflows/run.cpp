#include "workflows/run.hpp"

#include "measure/selection.hpp"
#include "stats/memory.hpp"
#include "stats/round_cost.hpp"
#include "store/locks.hpp"
#include "workflows/configurations.hpp"
#include "workflows/network.hpp"

namespace lockstep {
namespace {

Result run_copies(const ProbedSide& side, std::size_t copies, const Settings& settings) {
  constexpr std::size_t rounds = 5;
  constexpr std::size_t rounds_to_rank = 14;
  const std::vector<ProbedSide> sides(copies, side);
  const std::vector<std::string> names = select_cases(sides, settings);
  const Measurement measurement =
      measure_undisturbed(sides, names, settings, [&](const CaseSeries& series) {
        const bool ranked = copies == 1 && has_rivals(series.name, names);
        return rounds_of(series) < (ranked ? rounds_to_rank : rounds) ? std::optional(0.0)
                                                                      : std::nullopt;
      });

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

}  // namespace

Measurement measure_undisturbed(const std::vector<ProbedSide>& sides,
                                const std::vector<std::string>& names, const Settings& settings,
                                const Suspicion& suspicion) {
  const auto host = reserve_host_for(
      Activity::measuring, [&](const std::string& line) { settings.progress(line, true); });
  return measure(sides, names, settings, suspicion);
}

Result run_alone(const ProbedSide& side, const Settings& settings) {
  Result result = run_copies(side, 1, settings);
  rank_configurations(result, side, settings);
  if (exit_code(result) == ExitCode::pass) add_traffic(result, side, 1, settings);
  return result;
}

Result run_beside_itself(const ProbedSide& side, const Settings& settings) {
  return run_copies(side, side.side.command.empty() || settings.time_slice ? 2 : 1, settings);
}

Result result_of(const Measurement& measurement, std::size_t side, const ProbedSide& probed) {
  Result result{probed.fingerprint, {}, measurement.notes};
  std::vector<const SideSeries*> all;
  for (const CaseSeries& series : measurement.cases) {
    const SideSeries& own = series.sides[side];
    result.cases.push_back(
        {series.name, own,
         own.status == Status::measured ? stats::overall_cost(own.rounds) : Cost{}});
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
