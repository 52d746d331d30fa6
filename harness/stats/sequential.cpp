#include "stats/sequential.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::stats {
namespace {

constexpr double interval_tail = 0.025;
constexpr int rounds_for_an_interval = 3;

/// A launch may fall into a fast or a slow mode at one placement only. Two or three launches that
/// happen to agree there would pass for a change without noise.
constexpr int cycles_to_trust_one_placement = 4;

/// A change that under five rounds in eight show rests on a few placements. Trimming may have
/// dropped the slow launches at one of them and kept those at another, so it must hold without.
bool is_real(const std::vector<double>& log_ratios, double center, const TestPlan& rule) {
  const int count = static_cast<int>(log_ratios.size());
  const auto showing =
      std::ranges::count_if(log_ratios, [&](double ratio) { return ratio / center > 0.5; });
  if (rule.placements == 1 || 8 * showing >= 5L * count) return true;
  if (count < cycles_to_trust_one_placement * rule.placements) return false;
  const Estimate untrimmed = untrimmed_stratified_mean(log_ratios, rule.placements);
  const double level = false_alarm_rate * share_of_look(count, rule.placements) / rule.tests;
  return untrimmed.center * center > 0 && std::abs(untrimmed.center) > untrimmed.margin(level);
}

/// Whether a trimmed mean of all rounds could be dropping a placement, and not just outliers.
bool may_trim_a_placement(const std::vector<double>& log_ratios, int placements) {
  std::vector<double> sorted = log_ratios;
  std::ranges::sort(sorted);
  const double lowest_kept = sorted[sorted.size() / 5];
  const double highest_kept = sorted[sorted.size() - 1 - sorted.size() / 5];
  for (int placement = 0; placement < placements; ++placement) {
    std::vector<double> own;
    for (std::size_t i = placement; i < log_ratios.size(); i += placements)
      own.push_back(log_ratios[i]);
    if (own.size() < 2) return true;
    // Of two rounds, one may be an outlier; of more, most must be.
    const bool is_pair = own.size() == 2;
    if ((is_pair ? std::ranges::max(own) : median(own)) < lowest_kept ||
        (is_pair ? std::ranges::min(own) : median(own)) > highest_kept) {
      return true;
    }
  }
  return false;
}

Judgement judge_first(int count, const std::vector<double>& log_ratios, const TestPlan& rule) {
  const std::vector<double> first(log_ratios.begin(), log_ratios.begin() + count);
  const Estimate estimate = mean_of_rounds(first, rule);
  Judgement judgement = judge(estimate, rule, share_of_look(count, rule.placements));
  const bool is_change =
      judgement.verdict == Verdict::slower || judgement.verdict == Verdict::faster;
  if (count < looks(rule.placements).front() ||
      (is_change && !is_real(first, estimate.center, rule))) {
    judgement.verdict = Verdict::undecided;
  }
  return judgement;
}

Estimate expected_after(int rounds, double center, double noise, int placements) {
  const int degrees = rounds < 2 * placements
                          ? rounds - 1
                          : placements * trimmed_degrees_of_freedom(rounds / placements);
  return {center, noise / std::sqrt(rounds), static_cast<double>(degrees)};
}

}  // namespace

const std::array<int, look_total>& looks(int placements) {
  static constexpr std::array plain = {5, 7, 10, 14, 20, 28, 40, 56, 80, 113, 160, 226};
  static constexpr std::array in_cycles = {8, 16, 24, 32, 40, 56, 80, 112, 160, 224, 320, 448};
  return placements > 1 ? in_cycles : plain;
}

Estimate mean_of_rounds(const std::vector<double>& log_ratios, const TestPlan& rule) {
  const Estimate stratified = stratified_mean(log_ratios, rule.placements);
  if (std::ssize(log_ratios) < rule.placements) return stratified;
  // Most cases do not mind their placement, and one outlier costs a mean of few rounds dearly.
  const Estimate trimmed = trimmed_mean(log_ratios);
  const double tail = interval_tail / look_total;
  const bool loses_nothing =
      std::abs(trimmed.center - stratified.center) < std::log1p(rule.threshold) / 2 ||
      !may_trim_a_placement(log_ratios, rule.placements);
  return loses_nothing && trimmed.margin(tail) < stratified.margin(tail) ? trimmed : stratified;
}

double share_of_look(int rounds, int placements) {
  if (placements == 1) return 1.0 / look_total;
  // Most cases are decided in the first cycles, where few degrees of freedom make a strict level
  // costly.
  constexpr std::array early = {0.3, 0.25, 0.15, 0.06};
  constexpr double late = 0.03;
  const auto look = static_cast<std::size_t>(std::max(0, rounds - 1) / placements);
  return look < early.size() ? early.at(look) : late;
}

Judgement judge(const Estimate& estimate, const TestPlan& rule, double share) {
  Judgement judgement;
  judgement.ratio.estimate = std::exp(estimate.center);
  if (estimate.degrees_of_freedom < 1) return judgement;

  const double size = std::abs(estimate.center);
  const double margin = std::hypot(estimate.margin(interval_tail * share), rule.bias * size);
  judgement.ratio.low = std::exp(estimate.center - margin);
  judgement.ratio.high = std::exp(estimate.center + margin);

  const double limit = std::log1p(rule.threshold);
  if (size > limit && size > estimate.margin(false_alarm_rate * share / rule.tests)) {
    judgement.verdict = estimate.center > 0 ? Verdict::slower : Verdict::faster;
  } else if (estimate.center + margin < limit) {
    judgement.verdict = Verdict::same;
  }
  return judgement;
}

Judgement judge(const std::vector<double>& log_ratios, const TestPlan& rule) {
  const int count = static_cast<int>(log_ratios.size());
  if (count < rounds_for_an_interval) {
    return {Verdict::undecided, {std::exp(trimmed_mean(log_ratios).center), {}, {}}};
  }
  Judgement last = judge_first(count, log_ratios, rule);
  if (last.verdict != Verdict::undecided) return last;
  // Following up a likely gain does not take back that a slowdown was ruled out.
  for (const int look : looks(rule.placements)) {
    if (look >= count) break;
    const Judgement earlier = judge_first(look, log_ratios, rule);
    if (earlier.verdict == Verdict::same) last = earlier;
  }
  return last;
}

bool is_placed(const std::vector<double>& log_ratios, double boundary, int placements) {
  const int count = static_cast<int>(log_ratios.size());
  if (count >= looks(placements).back()) return true;
  if (!std::ranges::binary_search(looks(placements), count)) return false;
  const CostRatio ratio = judge_first(count, log_ratios, {boundary, 1, placements}).ratio;
  return ratio.low > 1 + boundary || ratio.high < 1 + boundary;
}

bool is_settled(const std::vector<double>& log_ratios, const TestPlan& rule) {
  const int count = static_cast<int>(log_ratios.size());
  if (count >= looks(rule.placements).back()) return true;
  if (!std::ranges::binary_search(looks(rule.placements), count)) return false;
  const Judgement now = judge_first(count, log_ratios, rule);
  const bool likely_gain = now.ratio.estimate * (1 + rule.threshold) < 1;
  return now.verdict == Verdict::same ? !likely_gain : now.verdict != Verdict::undecided;
}

std::optional<double> detectable_slowdown(double noise, double rounds, const TestPlan& rule) {
  constexpr double missed = 0.1;
  const int count = static_cast<int>(std::min<double>(rounds, looks(rule.placements).back()));
  if (count < looks(rule.placements).front()) return std::nullopt;
  const Estimate then = expected_after(count, 0, noise, rule.placements);
  return std::expm1(
      then.margin(false_alarm_rate * share_of_look(count, rule.placements) / rule.tests) +
      then.margin(missed));
}

std::optional<int> rounds_to_settle(const std::vector<double>& log_ratios, const TestPlan& rule) {
  const int count = static_cast<int>(log_ratios.size());
  const std::array<int, look_total>& all = looks(rule.placements);
  if (count < all.front()) return all[1] - count;  // The noise is unknown, so allow for some.
  const Estimate now = mean_of_rounds(log_ratios, rule);
  for (const int look : all) {
    if (look <= count) continue;
    const Estimate then =
        expected_after(look, now.center, now.standard_error * std::sqrt(count), rule.placements);
    if (judge(then, rule, share_of_look(look, rule.placements)).verdict != Verdict::undecided)
      return look - count;
  }
  // In one cycle, what tells the placements apart cannot be told from noise.
  if (rule.placements > 1 && count < all[1]) return all[3] - count;
  return std::nullopt;
}

}  // namespace lockstep::stats
