#include "commands/stored.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "commands/running.hpp"
#include "judge/curves.hpp"
#include "judge/drift.hpp"
#include "judge/paired.hpp"
#include "worker/machine/cpu_share.hpp"

namespace lockstep {
namespace {

CaseVerdict judge_stored(const StoredCase* stored, const CaseResult& today, const stats::Rule& rule,
                         const stats::Estimate& drift) {
  CaseVerdict row;
  row.name = today.name;
  row.basis = Basis::stored;
  row.threshold = rule.threshold;
  row.new_side = today.series;
  if (today.series.status == Status::measured) row.new_seconds = today.cost.typical;

  std::vector<double> stored_seconds;
  if (stored != nullptr) {
    row.old_side.status = Status::measured;
    row.old_side.workload.revision = stored->revision;
    row.old_side.workload.unit = stored->unit;
    for (const double rate : stored->per_second) stored_seconds.push_back(1 / rate);
  }
  if (judge::judge_incomparable(row)) return row;

  const stats::Judgement judgement =
      stats::judge(stats::change_since(stored_seconds, today.cost.typical, drift), rule, 1);
  row.verdict = judgement.verdict;
  row.ratio = judgement.ratio;
  row.old_seconds = today.cost.typical / judgement.ratio.estimate;
  return row;
}

std::string describe(StoredRole role, std::size_t runs, bool from_history) {
  constexpr std::array roles = {
      "A remark only: the system's software has not changed.",
      "A slower case fails the gate, because the system's software has changed.",
      "These verdicts count in full.", "These verdicts decide alone, with no old build to run."};
  std::string drift =
      runs < stats::runs_to_learn_drift
          ? fmt::format("is assumed to be {:.0f}% (sd) until record --add has made {} runs",
                        100 * stats::assumed_drift, stats::runs_to_learn_drift)
          : "comes from the baseline's " + counted(runs, "run");
  if (from_history) drift = "comes from the history, for the cases that it knows";
  return fmt::format("{} The drift between runs {}.", roles.at(static_cast<std::size_t>(role)),
                     drift);
}

/// Also with the drift that is assumed of any machine, as a few quiet runs may have taught less.
bool is_far_slower(const StoredCase& stored, double seconds, const stats::Rule& rule) {
  const stats::Estimate change =
      stats::change_since({1 / stats::median(stored.per_second)}, seconds);
  return stats::judge(change, rule, 1).verdict == Verdict::slower;
}

}  // namespace

void add_stored_verdicts(Comparison& comparison, const Baseline& baseline, const Result& today,
                         StoredRole role, const Settings& settings, int tests) {
  Drifts drifts = settings.drifts(today.fingerprint);
  bool any_from_history = false;
  for (const CaseResult& result : today.cases) {
    const auto stored = std::ranges::find(baseline.cases, result.name, &StoredCase::name);
    CaseVerdict row =
        judge_stored(stored == baseline.cases.end() ? nullptr : &*stored, result,
                     {settings.threshold_for(result.name), tests}, drifts[result.name]);
    any_from_history = any_from_history || drifts[result.name].degrees_of_freedom >=
                                               static_cast<double>(baseline.recorded.size());
    if (!row.ratio && role != StoredRole::alone) continue;  // The live row tells that story.
    row.gates =
        role == StoredRole::can_fail ? row.verdict == Verdict::slower : role != StoredRole::remark;
    comparison.cases.push_back(std::move(row));
  }
  comparison.stored_role = describe(role, baseline.recorded.size(), any_from_history);
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
}

void confirm_stored_slowdowns(Comparison& comparison, const Baseline& baseline,
                              const ProbedSide& old_side, const Settings& settings, int tests) {
  const auto stored_of = [&](const std::string& name) {
    return &*std::ranges::find(baseline.cases, name, &StoredCase::name);
  };
  Settings again = settings;
  again.filter = "^$";
  std::map<std::string, CaseVerdict*> suspects;
  for (CaseVerdict& row : comparison.cases) {
    if (row.basis != Basis::stored || row.verdict != Verdict::slower ||
        !is_far_slower(*stored_of(row.name), row.new_seconds.value(), {row.threshold, tests})) {
      continue;
    }
    suspects[row.name] = &row;
    again.also.insert(row.name);
  }
  if (suspects.empty()) return;

  settings.progress("the stored figures are far slower, so measuring the old side again", true);
  const double share_before = available_cpu_share();
  const Result second = run_beside_itself(old_side, again);
  const double share = std::min(share_before, available_cpu_share());
  // Ranks and threads that wait for one another lose far more than the share that others take.
  const Shape& shape = old_side.fingerprint.shape;
  const bool is_in_doubt = share < 0.8 && shape.nodes * shape.ranks_per_node * shape.threads != 1;

  Drifts drifts = settings.drifts(second.fingerprint);
  for (const CaseResult& result : second.cases) {
    CaseVerdict& row = *suspects.at(result.name);
    const StoredCase* stored = stored_of(result.name);
    const stats::Rule rule{row.threshold, tests};
    if (result.series.status == Status::measured && result.cost.typical < row.new_seconds) {
      row = judge_stored(stored, result, rule, drifts[result.name]);
    }
    row.gates = row.verdict == Verdict::slower &&
                is_far_slower(*stored, share * row.new_seconds.value(), rule);
    if (!row.gates) continue;
    comparison.stored_role =
        "Cases that are slower by far more than any drift count, as they stayed so when measured "
        "again. Something that both sides share has changed.";
    if (!is_in_doubt) continue;
    row.verdict = Verdict::undecided;
    row.ratio.value().low.reset();
    row.remarks.push_back(fmt::format(
        "other programs take {:.0f}% of the CPUs, which may be the cause", 100 * (1 - share)));
  }
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
}

}  // namespace lockstep
