#include "explain/explain.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "explain/counts.hpp"
#include "explain/profiling.hpp"
#include "model/answer.hpp"
#include "model/dates.hpp"
#include "side/kinds.hpp"
#include "stats/compare.hpp"
#include "store/locks.hpp"

namespace lockstep::explain {
namespace {

constexpr Seconds time_for_binutils{1.5};
constexpr Seconds min_time_for_another{5};
constexpr std::size_t fewest_launches = 3;

Clock::time_point earlier_by(Seconds time, Clock::time_point deadline) {
  return deadline - std::chrono::duration_cast<Clock::duration>(time);
}

/// The figure of a whole launch may be anything, so its profile goes by its wall time.
Subject as_profiled(Subject subject, const Profiles& profiles, bool by_launch) {
  std::vector<double> seconds;
  std::vector<double> log_ratios;
  for (const auto& [before, after] : profiles.launches) {
    seconds.push_back(before.mean);
    log_ratios.push_back(std::log(after.mean / before.mean));
  }
  if (by_launch || !subject.old_seconds) subject.old_seconds = stats::median(seconds);
  if (!by_launch) return subject;
  const double wall = stats::trimmed_mean(log_ratios).center;
  subject.ratio = {std::exp(std::copysign(wall, std::log(subject.ratio.estimate))), {}, {}};
  return subject;
}

void fill_in(Explanation& explanation, const Subject& measured, const std::vector<Side>& pair,
             const Experiment& experiment, Clock::time_point deadline) {
  const bool by_launch = traits_of(pair[1].kind->source).runs_cases_together;
  const auto analyse = [&](const Profiles& profiles) {
    const Subject subject = as_profiled(measured, profiles, by_launch);
    return std::pair(subject, break_down(profiles, std::log(subject.ratio.estimate)));
  };
  IsClear is_clear;
  if (has_changed(measured.ratio, measured.threshold)) {
    is_clear = [&](const Profiles& so_far) {
      const auto [subject, breakdown] = analyse(so_far);
      return attribute(breakdown, subject.ratio).is_clear;
    };
  }
  const Clock::time_point end = earlier_by(time_for_binutils, deadline);
  const Profiles profiles = by_launch
                                ? profile_whole_launches(pair, end, is_clear)
                                : profile_case(pair, measured.name, experiment, end, is_clear);
  if (by_launch && profiles.launches.empty()) {
    explanation.profile.reset();
    return;
  }
  Profile& profile = explanation.profile.value();
  profile.launches = static_cast<int>(profiles.launches.size());
  profile.counts = counts_in(profiles);
  if (!is_clear) return;
  if (profiles.launches.size() < fewest_launches)
    throw Error(ExitCode::undecided, "a launch takes too long; lockstep explain has more time");
  const auto [subject, breakdown] = analyse(profiles);
  describe(explanation, breakdown, attribute(breakdown, subject.ratio), subject, pair,
           earlier_by(Seconds(0.2), deadline));
}

/// Says what one launch of both sides takes at the least.
Seconds launch_time(const Finding& row, const Comparison& comparison) {
  const std::vector<Cost>& rounds = row.new_side.rounds;
  if (rounds.empty()) return Seconds(0);
  if (traits_of(comparison.source).runs_cases_together)
    return Seconds(comparison.seconds / static_cast<double>(rounds.size()));
  return Seconds(2 * (rounds.front().set_up + 4 * rounds.front().mean));
}

void explain_row(Finding& row, const Comparison& comparison, std::vector<Side> pair,
                 Experiment experiment, Clock::time_point deadline) {
  if (from_now(launch_time(row, comparison) + time_for_binutils) > deadline) {
    row.explanation.profile =
        Profile{.obstacle = "a launch takes too long; lockstep explain has more time"};
    return;
  }
  experiment.method.alternate = comparison.alternated;
  experiment.method.run_order = row.earlier_cases;
  if (!row.as_built_ratio) pair.front().layouts = {};  // Its code was not moved when it was timed.
  row.explanation = explain_case({row.name, row.ratio.value(), row.threshold, row.old_seconds,
                                  attribute_of(row.new_side, "kernel")},
                                 pair, experiment, deadline);
}

void explain_slowdowns(Comparison& comparison, const std::vector<Side>& pair,
                       const Experiment& experiment, Clock::time_point deadline) {
  if (from_now(time_for_binutils) > deadline) return;
  Comparison judged = comparison;
  apply_rules(judged, experiment.rules, time_stamp().substr(0, 10));
  if (overall_verdict(judged) != Verdict::slower) return;
  std::size_t left = traits_of(comparison.source).runs_cases_together ? 1 : 3;
  for (Finding& row : comparison.cases) {
    if (row.basis != Basis::live || row.verdict != Verdict::slower || !row.ratio ||
        !row.work_unit.empty() ||  // The profile compares steps, and these do other work.
        !find_row(judged, row.name, Basis::live)->gates)
      continue;
    explain_row(row, comparison, pair, experiment, deadline);
    const bool has_failed = row.explanation.profile && !row.explanation.profile->obstacle.empty();
    if (--left == 0 || has_failed || from_now(min_time_for_another) > deadline) return;
  }
}

void explain_all(Comparison& comparison, const std::vector<Side>& pair,
                 const Experiment& experiment) {
  std::vector<Finding*> rows;
  for (Finding& row : comparison.cases) {
    if (row.basis == Basis::live && row.ratio) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, std::greater(), [](const Finding* row) {
    return std::pair(has_changed(*row->ratio, row->threshold),
                     std::abs(std::log(row->ratio->estimate)));
  });
  if (traits_of(comparison.source).runs_cases_together && !rows.empty()) rows = {rows.front()};
  const Clock::time_point deadline =
      from_now(std::max(experiment.method.budget, experiment.method.time_to_explain));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && from_now(min_time_for_another) > deadline) {
      comparison.notes.emplace_back(
          std::format("The budget did not reach the profiles of {}. --filter can pick them.",
                      counted(rows.size() - i, "case")));
      return;
    }
    const auto share = (deadline - Clock::now()) / static_cast<Clock::rep>(rows.size() - i);
    explain_row(*rows[i], comparison, pair, experiment,
                std::min(deadline, std::max(Clock::now() + share,
                                            from_now(experiment.method.time_to_explain))));
  }
}

}  // namespace

Explanation explain_case(const Subject& subject, const std::vector<Side>& pair,
                         const Experiment& experiment, Clock::time_point deadline) {
  const Clock::time_point start = Clock::now();
  Explanation explanation{
      {}, Profile{traits_of(pair[1].kind->source).runs_cases_together ? "launch" : "step"}};
  try {
    const auto host = reserve_host_for(HostUse::measuring);
    fill_in(explanation, subject, pair, experiment, deadline);
  } catch (const std::exception& failure) {
    const std::string text = failure.what();
    explanation.causes.clear();
    explanation.profile.value().obstacle = text.substr(0, text.find('\n'));
  }
  if (explanation.profile) explanation.profile->seconds = Seconds(Clock::now() - start).count();
  return explanation;
}

void add_explanations(Comparison& comparison, const std::vector<Side>& pair,
                      const Experiment& experiment, Clock::time_point deadline) {
  if (experiment.method.explains_all) {
    explain_all(comparison, pair, experiment);
  } else {
    explain_slowdowns(comparison, pair, experiment, deadline);
  }
}

}  // namespace lockstep::explain
