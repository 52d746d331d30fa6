#include "workflows/compare.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "measure/selection.hpp"
#include "resources/judge.hpp"
#include "stats/curves.hpp"
#include "stats/memory.hpp"
#include "stats/round_cost.hpp"
#include "support/text.hpp"
#include "workflows/network.hpp"
#include "workflows/run.hpp"

namespace lockstep {
namespace {

CaseVerdict row_for(const CaseSeries& series) {
  CaseVerdict row;
  row.name = series.name;
  row.old_side = series.sides[0];
  row.new_side = series.sides[1];
  return row;
}

std::optional<double> suspicion_of(const CaseSeries& series, const stats::Rule& rule) {
  CaseVerdict row = row_for(series);
  if (judge_incomparable(row)) return std::nullopt;
  const std::vector<double> ratios = stats::log_ratios(row.old_side.rounds, row.new_side.rounds);
  if (stats::is_settled(ratios, rule)) return std::nullopt;
  return std::max(0.0, stats::trimmed_mean(ratios).center - std::log1p(rule.threshold));
}

CaseVerdict judge_case(const CaseSeries& series, const stats::Rule& rule,
                       double seconds_per_round) {
  CaseVerdict row = row_for(series);
  row.threshold = rule.threshold;
  const auto fill = [](const SideSeries& side, std::optional<double>& seconds, Phases& phases) {
    if (side.status != Status::measured) return;
    const Cost cost = stats::overall_cost(side.rounds);
    seconds = cost.typical;
    phases = cost.phases;
  };
  fill(row.old_side, row.old_seconds, row.old_phases);
  fill(row.new_side, row.new_seconds, row.new_phases);
  if (judge_incomparable(row)) return row;

  const std::vector<double> ratios = stats::log_ratios(row.old_side.rounds, row.new_side.rounds);
  const stats::Judgement judgement = stats::judge(ratios, rule);
  row.verdict = judgement.verdict;
  row.ratio = judgement.ratio;
  // The ratio is known far better than either time, so the figures shown follow it.
  const double shown = row.old_seconds.value() * judgement.ratio.estimate;
  for (auto& phase : row.new_phases) phase.second *= shown / row.new_seconds.value();
  row.new_seconds = shown;

  if (row.verdict == Verdict::undecided) {
    if (const auto rounds = stats::rounds_to_settle(ratios, rule)) {
      row.seconds_to_settle = *rounds * seconds_per_round;
    }
  }
  return row;
}

/// A long suite takes minutes to settle, and a case that is slower is worth knowing of at once.
void announce_if_slower(const CaseVerdict& row, const Settings& settings) {
  if (row.verdict != Verdict::slower) return;
  settings.progress(fmt::format("{} costs {:.1f}% more; going on with the other cases", row.name,
                                100 * (row.ratio.value().estimate - 1)),
                    true);
}

/// A side that stages its device buffers on the host does other work than one that does not.
void warn_of_transports(Comparison& comparison) {
  std::map<std::pair<std::string, std::string>, int> changes;
  for (const CaseVerdict& row : comparison.cases) {
    const std::string before = attribute_of(row.old_side, "transport");
    const std::string after = attribute_of(row.new_side, "transport");
    if (!before.empty() && !after.empty() && before != after) ++changes[{before, after}];
  }
  for (const auto& [transports, cases] : changes) {
    comparison.notes.push_back(fmt::format(
        "Warning: the sides hand their buffers to MPI differently in {}: {} on the old side, {} on "
        "the new. LOCKSTEP_GPU_AWARE_MPI=1 or 0 makes them agree.",
        counted(cases, "case"), transports.first, transports.second));
  }
}

/// A peak is the whole launch's, so it can only be gated if both sides ran the same cases.
void judge_memory(Comparison& comparison, const Settings& settings) {
  std::vector<const SideSeries*> before;
  std::vector<const SideSeries*> after;
  bool same_work = true;
  for (const CaseVerdict& row : comparison.cases) {
    same_work = same_work && (row.verdict != Verdict::new_case || row.basis != Basis::live);
    if (!row.ratio) continue;
    before.push_back(&row.old_side);
    after.push_back(&row.new_side);
  }
  if (before.empty()) return;
  if (!same_work && settings.memory_limit) {
    comparison.notes.emplace_back(
        "Warning: memory was not gated, as the new cases add to the peak. --filter can leave them "
        "out.");
  }
  comparison.memory = stats::judge_memory(stats::peaks_of(before), stats::peaks_of(after),
                                          same_work ? settings.memory_limit : std::nullopt);
}

}  // namespace

bool judge_incomparable(CaseVerdict& row) {
  const SideSeries& before = row.old_side;
  const SideSeries& after = row.new_side;
  const auto decide = [&](Verdict verdict, const std::string& reason) {
    row.verdict = verdict;
    row.reason = reason;
    return true;
  };
  if (after.status == Status::failed) return decide(Verdict::failed, after.reason);
  if (before.status == Status::failed) return decide(Verdict::failed, before.reason);
  if (after.status == Status::absent)
    return decide(Verdict::failed, "the new side lacks this case");
  if (after.status == Status::skipped) {
    const bool is_lost =
        before.status == Status::measured && after.reason.starts_with(no_result(""));
    return decide(is_lost ? Verdict::failed : Verdict::skipped, after.reason);
  }
  if (before.status == Status::absent)
    return decide(Verdict::new_case, "the old side lacks this case");
  if (before.status == Status::skipped) {
    return decide(Verdict::new_case, "the old side skips it: " + before.reason);
  }
  if (before.workload.revision != after.workload.revision) {
    return decide(Verdict::new_case,
                  fmt::format("its workload went from revision {} to {}", before.workload.revision,
                              after.workload.revision));
  }
  const Gauge old_gauge = before.workload.gauge.value_or(Gauge{"time", "s"});
  const Gauge new_gauge = after.workload.gauge.value_or(Gauge{"time", "s"});
  if (old_gauge.cost_unit != new_gauge.cost_unit) {
    row.old_seconds.reset();
    return decide(Verdict::failed, fmt::format("it is in '{}' on the old side, but '{}' on the new",
                                               old_gauge.unit, new_gauge.unit));
  }
  return false;
}

Source source_of(const Side& side) {
  return side.command.empty() ? Source::workers : Source::commands;
}

std::vector<LiveComparison> compare_with_first(const std::vector<ProbedSide>& sides,
                                               const std::vector<std::string>& names,
                                               const Settings& settings, int questions) {
  const int tests = questions * static_cast<int>(names.size() * (sides.size() - 1));
  const Measurement measurement =
      measure_undisturbed(sides, names, settings, [&](const CaseSeries& pair) {
        const stats::Rule rule{settings.threshold_for(pair.name), tests};
        const std::optional<double> suspicion = suspicion_of(pair, rule);
        if (!suspicion && sides.size() == 2 && names.size() >= cases_of_a_long_suite) {
          announce_if_slower(judge_case(pair, rule, 0), settings);
        }
        return suspicion;
      });

  std::vector<LiveComparison> all;
  const ProbedSide& old_side = sides.front();
  const Result old_result = result_of(measurement, 0, old_side);
  TrafficJudge traffic(old_side, old_result, settings);
  for (std::size_t side = 1; side < sides.size(); ++side) {
    const ProbedSide& new_side = sides[side];
    Comparison comparison;
    comparison.source = source_of(new_side.side);
    comparison.old_name = old_side.side.title();
    comparison.new_name = new_side.side.title();
    comparison.old_fingerprint = old_side.fingerprint;
    comparison.new_fingerprint = new_side.fingerprint;
    comparison.old_hosts = old_side.hosts;
    comparison.new_hosts = new_side.hosts;
    comparison.notes = measurement.notes;
    comparison.alternated = measurement.alternated;
    comparison.seconds = measurement.seconds;
    comparison.overhead = measurement.overhead;
    for (const auto& [name, series] : measurement.cases) {
      if (sides.size() > 2 && !old_side.has_case(name) && !new_side.has_case(name)) continue;
      comparison.cases.push_back(judge_case({name, {series.front(), series[side]}},
                                            {settings.threshold_for(name), tests},
                                            measurement.seconds_per_round));
    }
    warn_of_transports(comparison);
    resources::add_to_timed(comparison, old_side.resources, new_side.resources, settings.limits);
    sort_worst_first(comparison.cases);
    comparison.curves = stats::curves_of(comparison.cases);
    judge_memory(comparison, settings);
    if (settings.survey_network) traffic.add_verdicts(comparison, new_side);
    all.push_back({comparison, old_result, tests});
  }
  return all;
}

LiveComparison compare(const ProbedSide& old_side, const ProbedSide& new_side,
                       const Settings& settings, int questions) {
  const std::vector<ProbedSide> sides = {old_side, new_side};
  return compare_with_first(sides, select_cases(sides, settings), settings, questions).front();
}

CaseVerdict screen(const std::vector<ProbedSide>& pair, const std::string& name, double boundary,
                   Settings settings) {
  settings.threshold = boundary;
  settings.rules.thresholds.clear();
  const Measurement measurement =
      measure_undisturbed(pair, {name}, settings, [&](const CaseSeries& series) {
        CaseVerdict row = row_for(series);
        const bool done =
            judge_incomparable(row) ||
            stats::is_placed(stats::log_ratios(row.old_side.rounds, row.new_side.rounds), boundary);
        return done ? std::nullopt : std::optional(0.0);
      });
  return judge_case(measurement.cases.front(), {boundary, 1}, measurement.seconds_per_round);
}

}  // namespace lockstep
