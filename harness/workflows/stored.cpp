#include "workflows/stored.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "judge/paired.hpp"
#include "stats/curves.hpp"
#include "stats/drift.hpp"
#include "support/text.hpp"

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
    row.old_side.workload.gauge = stored->gauge;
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

}  // namespace lockstep
