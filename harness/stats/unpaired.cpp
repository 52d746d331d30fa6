#include "stats/unpaired.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <numbers>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "stats/paired.hpp"

namespace lockstep::stats {
namespace {

double sd_from_distances(std::vector<double> distances) {
  return 1.4826 * median(std::move(distances));
}

}  // namespace

std::optional<Peers> peers_of(const std::vector<double>& log_ratios) {
  constexpr std::size_t fewest = 8;
  if (log_ratios.size() < fewest) return std::nullopt;
  const double shift = median(log_ratios);
  std::vector<double> all;
  std::vector<double> below;
  for (const double each : log_ratios) {
    all.push_back(std::abs(each - shift));
    if (each <= shift) below.push_back(shift - each);
  }
  return Peers{shift, sd_from_distances(all), sd_from_distances(below),
               std::max(0.0, std::min(shift, 0.0) - std::ranges::min(log_ratios))};
}

double without_stall(const Estimate& change, const CaseRun& before, const CaseRun& after,
                     const Peers& peers, const TestPlan& rule) {
  constexpr double seconds_for_scatter = 10;  // So cases that scatter by 1% allow for 0.1 s.
  constexpr double longest_stall = 0.5;
  const CaseRun& slower = change.center > 0 ? after : before;
  const bool moved_all = std::abs(peers.shift) > change.margin(false_alarm_rate / rule.tests);
  if (slower.timed_seconds == 0 || slower.repeats.size() > 2 || moved_all) return change.center;
  const double stall = std::min(longest_stall, seconds_for_scatter * peers.low_scatter);
  if (stall >= slower.timed_seconds) return 0;
  return std::copysign(
      std::max(0.0, std::abs(change.center) + std::log1p(-stall / slower.timed_seconds)),
      change.center);
}

std::optional<SingleRunNoise> noise_shown(double change, const CaseRun& before,
                                          const CaseRun& after, const std::optional<Peers>& peers,
                                          double assumed) {
  constexpr double min_share = 0.4;
  const double spread = std::numbers::sqrt2 * std::max(before.spread, after.spread);
  if (!peers && spread == 0) return std::nullopt;
  // Without peers, nothing tells a case's own change from that of the machine.
  const Peers known = peers.value_or(Peers{change});
  const double rounding = std::hypot(before.rounding_error, after.rounding_error);
  const double typical = std::hypot(std::hypot(known.scatter, known.shift), spread);
  const double tail = std::max({min_share * assumed, 3 * spread, 6 * known.scatter,
                                known.largest_gain, peers ? std::abs(known.shift) : 0});
  return SingleRunNoise{std::hypot(std::max(std::min(typical, assumed), spread), rounding),
                        std::hypot(std::max(std::min(tail, assumed), 1.5 * spread), rounding)};
}

}  // namespace lockstep::stats

namespace lockstep::judge {
namespace {

class UnpairedJudge {
 public:
  /// `changes` are the log ratios of all cases.
  UnpairedJudge(const Pairing& pairing, const Rules& rules, const std::vector<double>& changes)
      : pairing_(pairing),
        rules_(rules),
        peers_(stats::peers_of(changes)),
        are_all_equal_(std::ranges::count(changes, 0.0) == std::ssize(changes)) {}

  Finding verdict_on(const CaseRun& before, const CaseRun& after) {
    const bool since_baseline = pairing_.kind == Pairing::Kind::since_baseline;
    Finding row;
    row.name = after.name;
    row.basis = Basis::stored;
    row.threshold = rules_.threshold_for(after.name, after.series.workload);
    row.ceiling = rules_.ceiling_for(row.name, row.threshold);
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
    const stats::TestPlan rule{row.threshold, pairing_.tests};
    const stats::Judgement judgement =
        since_baseline
            ? stats::judge(stats::change_since(before.repeats, after.cost.typical, drift), rule, 1)
            : judge_separate(before, after, drift, rule, row.remarks);
    row.verdict = judgement.verdict;
    row.ratio = judgement.ratio;
    row.at_most = judgement.ratio.high;
    if (since_baseline) row.old_seconds = after.cost.typical / judgement.ratio.estimate;
    if (!before.cost.phases.empty() && !after.cost.phases.empty()) {
      row.old_phases = before.cost.phases;
      row.new_phases = after.cost.phases;
    }
    return row;
  }

  /// Says what the verdicts between separate runs rested on.
  std::string describe_noise() const {
    std::vector<std::string> sentences;
    const std::size_t learnt = learnt_errors_.size();
    const std::string runs = std::format("{} old and {} new runs", max_old_runs_, max_new_runs_);
    if (learnt > 0) {
      sentences.push_back(
          std::format("The noise was learnt from {}{}: typically {:.1f}% (sd) of a change. Runs "
                      "made back to back understate it.",
                      has_history_ ? "the history" : runs,
                      assumed_ > 0 ? " for " + counted(learnt, "case") : "",
                      100 * stats::median(learnt_errors_)));
    }
    if (are_all_equal_) return "Both sides hold the same figures.";
    if (!shown_errors_.empty()) {
      sentences.push_back(std::format(
          "Going by {}, the noise is typically {:.1f}% (sd). With {}, it then takes {:.0f}% more "
          "time to count as slower.",
          peers_ ? "the other cases" : "the repetitions", 100 * stats::median(typical_errors_),
          counted(pairing_.tests, "case"), needed(stats::median(shown_errors_))));
    }
    if (assumed_ == 0) return join(sentences, " ");
    if (max_old_runs_ == 1 && max_new_runs_ == 1 && shown_errors_.empty()) {
      sentences.emplace_back("One run a side carries no noise estimate.");
    } else if (learnt + shown_errors_.size() == 0) {
      sentences.push_back(runs + " are too few to learn the noise from.");
    }

    sentences.push_back(
        std::format("{} runs of the same code are assumed to differ by {:g}% (sd), which --noise "
                    "sets. With {}, it "
                    "then takes {:.0f}% more time to count as slower.",
                    learnt + shown_errors_.size() > 0 ? "For the others, two" : "Two",
                    100 * assumed_noise_, counted(pairing_.tests, "case"), needed(assumed_noise_)));
    return join(sentences, " ");
  }

 private:
  /// It is in percent.
  double needed(double error) const {
    return 100 * std::expm1(stats::Estimate{0, error, 1e6}.margin(stats::false_alarm_rate /
                                                                  pairing_.tests));
  }

  stats::Judgement judge_separate(const CaseRun& before, const CaseRun& after,
                                  const stats::Estimate& drift, const stats::TestPlan& rule,
                                  std::vector<std::string>& remarks) {
    constexpr double fine_rounding = 0.001;
    const double rounding = std::hypot(before.rounding_error, after.rounding_error);
    auto [change, is_learnt] =
        stats::change_between(before.repeats, after.repeats, rounding, assumed_noise_,
                              stats::false_alarm_rate / pairing_.tests, drift);
    has_history_ = has_history_ || drift.degrees_of_freedom > 0;
    max_old_runs_ = std::max(max_old_runs_, before.repeats.size());
    max_new_runs_ = std::max(max_new_runs_, after.repeats.size());
    // Noise does not hide a slowdown to the last of so many digits.
    if (change.center == 0 && (are_all_equal_ || (!is_learnt && rounding < fine_rounding)))
      return {Verdict::same, {1, 1, 1}};

    const double sure_change =
        peers_ ? stats::without_stall(change, before, after, *peers_, rule) : change.center;
    const bool are_few =
        std::max(before.repeats.size(), after.repeats.size()) < stats::runs_to_learn_drift;
    const auto shown =
        are_few && !is_learnt && !pairing_.noise
            ? stats::noise_shown(change.center, before, after, peers_, assumed_noise_)
            : std::nullopt;
    stats::Estimate typical = change;
    if (shown) {
      typical.standard_error = typical_errors_.emplace_back(shown->typical);
      change.standard_error = shown_errors_.emplace_back(shown->for_an_alarm);
    } else if (is_learnt) {
      learnt_errors_.push_back(change.standard_error);
    } else {
      ++assumed_;
    }

    stats::Judgement whole = stats::judge(change, rule, 1);
    change.center = sure_change;
    const stats::Judgement sure = stats::judge(change, rule, 1);
    if (sure.verdict == Verdict::slower || sure.verdict == Verdict::faster) return whole;
    if (const stats::Judgement near = stats::judge(typical, rule, 1);
        near.verdict == Verdict::same || near.verdict == Verdict::faster)
      return {Verdict::same, near.ratio};
    if (whole.verdict == Verdict::slower) {
      remarks.push_back(std::format(
          "it was timed for only {:.2g} s, so one interruption of this machine could explain that",
          after.timed_seconds));
    }
    whole.ratio.low = std::min(whole.ratio.low, sure.ratio.low);
    return {Verdict::undecided, whole.ratio};
  }

  const Pairing& pairing_;
  const Rules& rules_;
  double assumed_noise_ = pairing_.noise.value_or(stats::assumed_noise);
  std::optional<stats::Peers> peers_;
  bool are_all_equal_;
  std::vector<double> typical_errors_;
  std::vector<double> shown_errors_;
  bool has_history_ = false;
  std::size_t assumed_ = 0;
  std::vector<double> learnt_errors_;
  std::size_t max_old_runs_ = 0;
  std::size_t max_new_runs_ = 0;
};

std::map<std::string_view, const CaseRun*> by_name(const Run& run) {
  std::map<std::string_view, const CaseRun*> cases;
  for (const CaseRun& each : run.cases) cases[each.name] = &each;
  return cases;
}

}  // namespace

void judge_unpaired(const Run& before, const Run& after, const Pairing& pairing, const Rules& rules,
                    Comparison& comparison) {
  const bool are_separate = pairing.kind == Pairing::Kind::separate_runs;
  const auto old_cases = by_name(before);
  std::vector<double> changes;
  for (const CaseRun& each : after.cases) {
    const auto old_case = old_cases.find(each.name);
    if (!are_separate || old_case == old_cases.end() || !each.is_measured() ||
        !old_case->second->is_measured())
      continue;
    changes.push_back(
        std::log(stats::median(each.repeats) / stats::median(old_case->second->repeats)));
  }
  UnpairedJudge judge(pairing, rules, changes);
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
    Finding& row = comparison.cases.emplace_back(judge.verdict_on(each, {each.name}));
    row.reason = each.series.status == Status::failed
                     ? "on the old side, " + each.series.reason
                     : after.name + " lacks this case, so it may be cut off";
    if (after.is_profile && each.is_measured() && is_part_of_profile(each.name)) {
      row.verdict = Verdict::skipped;
      row.reason = "it is not in the new profile";
    }
  }
  comparison.stored_role = judge.describe_noise();
}

}  // namespace lockstep::judge
