#include "judge/unpaired.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "judge/paired.hpp"

namespace lockstep::judge {
namespace {

class UnpairedJudge {
 public:
  UnpairedJudge(const Pairing& pairing, const Rules& rules) : pairing_(pairing), rules_(rules) {}

  CaseVerdict verdict_on(const CaseRun& before, const CaseRun& after) {
    const bool since_baseline = pairing_.kind == Pairing::Kind::since_baseline;
    CaseVerdict row;
    row.name = after.name;
    row.basis = Basis::stored;
    row.threshold = rules_.threshold_for(after.name, after.series.workload);
    row.old_side = before.series;
    row.new_side = after.series;
    if (after.is_measured()) row.new_seconds = after.cost.typical;
    if (before.is_measured() && !since_baseline) {
      row.old_seconds = before.cost.typical;
      row.old_side.rounds = rounds_of_repeats(before.repeats);
    }
    // An old failure is past, and says nothing of the new side.
    if (row.old_side.status == Status::failed) row.old_side.status = Status::skipped;
    if (judge_incomparable(row)) return row;

    const auto known = pairing_.drifts.find(row.name);
    const stats::Estimate drift =
        known == pairing_.drifts.end() ? stats::Estimate() : known->second;
    const stats::Judgement judgement =
        stats::judge(since_baseline ? stats::change_since(before.repeats, after.cost.typical, drift)
                                    : change_between(before, after, drift),
                     {row.threshold, pairing_.tests}, 1);
    row.verdict = judgement.verdict;
    row.ratio = judgement.ratio;
    if (since_baseline) row.old_seconds = after.cost.typical / judgement.ratio.estimate;
    if (!before.cost.phases.empty() && !after.cost.phases.empty()) {
      row.old_phases = before.cost.phases;
      row.new_phases = after.cost.phases;
    }
    return row;
  }

  /// What the verdicts between separate runs rested on.
  std::string describe_noise() const {
    std::vector<std::string> sentences;
    const std::size_t learnt = learnt_errors_.size();
    const std::string runs = fmt::format("{} old and {} new runs", most_old_runs_, most_new_runs_);
    if (learnt > 0) {
      sentences.push_back(
          fmt::format("The noise was learnt from {}{}: typically {:.1f}% (sd) of a change. Runs "
                      "made back to back understate it.",
                      has_history_ ? "the history" : runs,
                      assumed_ > 0 ? " for " + counted(learnt, "case") : "",
                      100 * stats::median(learnt_errors_)));
    }
    if (assumed_ == 0) return join(sentences, " ");
    if (most_old_runs_ == 1 && most_new_runs_ == 1) {
      sentences.emplace_back("One run a side carries no noise estimate.");
    } else if (learnt == 0) {
      sentences.push_back(runs + " are too few to learn the noise from.");
    }
    const stats::Estimate assumed{0, pairing_.noise, 1e6};
    sentences.push_back(
        fmt::format("{} runs of the same code are assumed to differ by {:g}% (sd), which --noise "
                    "sets. With {}, it "
                    "then takes {:.0f}% more time to count as slower.",
                    learnt > 0 ? "For the others, two" : "Two", 100 * pairing_.noise,
                    counted(pairing_.tests, "case"),
                    100 * std::expm1(assumed.margin(stats::false_alarm_rate / pairing_.tests))));
    return join(sentences, " ");
  }

 private:
  stats::Estimate change_between(const CaseRun& before, const CaseRun& after,
                                 const stats::Estimate& drift) {
    const auto [estimate, is_learnt] = stats::change_between(
        before.repeats, after.repeats, std::hypot(before.rounding_error, after.rounding_error),
        pairing_.noise, stats::false_alarm_rate / pairing_.tests, drift);
    has_history_ = has_history_ || drift.degrees_of_freedom > 0;
    if (is_learnt) learnt_errors_.push_back(estimate.standard_error);
    assumed_ += is_learnt ? 0 : 1;
    most_old_runs_ = std::max(most_old_runs_, before.repeats.size());
    most_new_runs_ = std::max(most_new_runs_, after.repeats.size());
    return estimate;
  }

  const Pairing& pairing_;
  const Rules& rules_;
  bool has_history_ = false;
  std::size_t assumed_ = 0;
  std::vector<double> learnt_errors_;
  std::size_t most_old_runs_ = 0;
  std::size_t most_new_runs_ = 0;
};

std::map<std::string_view, const CaseRun*> by_name(const Run& run) {
  std::map<std::string_view, const CaseRun*> cases;
  for (const CaseRun& each : run.cases) cases[each.name] = &each;
  return cases;
}

}  // namespace

void judge_unpaired(const Run& before, const Run& after, const Pairing& pairing, const Rules& rules,
                    Comparison& comparison) {
  UnpairedJudge judge(pairing, rules);
  const bool are_separate = pairing.kind == Pairing::Kind::separate_runs;
  const auto old_cases = by_name(before);
  for (const CaseRun& each : after.cases) {
    const auto old_case = old_cases.find(each.name);
    comparison.cases.push_back(old_case == old_cases.end()
                                   ? judge.verdict_on({each.name}, each)
                                   : judge.verdict_on(*old_case->second, each));
  }
  if (!are_separate) return;
  const auto new_cases = by_name(after);
  for (const CaseRun& each : before.cases) {
    if (new_cases.contains(each.name)) continue;
    comparison.cases.push_back(judge.verdict_on(each, {each.name}));
    comparison.cases.back().reason = after.name + " lacks this case, so it may be cut off";
  }
  comparison.stored_role = judge.describe_noise();
}

}  // namespace lockstep::judge
