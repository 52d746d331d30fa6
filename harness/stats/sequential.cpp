#include "stats/sequential.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::stats {
namespace {

constexpr double interval_tail = 0.025;
constexpr int look_total = looks.size();

Judgement judge_first(int count, const std::vector<double>& log_ratios, const Rule& rule) {
  return judge(trimmed_mean({log_ratios.begin(), log_ratios.begin() + count}), rule, look_total);
}

}  // namespace

Judgement judge(const Estimate& estimate, const Rule& rule, int look_count) {
  Judgement judgement;
  judgement.ratio.estimate = std::exp(estimate.center);
  if (estimate.degrees_of_freedom < 1) return judgement;

  const double margin = estimate.margin(interval_tail / look_count);
  judgement.ratio.low = std::exp(estimate.center - margin);
  judgement.ratio.high = std::exp(estimate.center + margin);

  const double limit = std::log1p(rule.threshold);
  const double size = std::abs(estimate.center);
  if (size > limit && size > estimate.margin(false_alarm_rate / look_count / rule.tests)) {
    judgement.verdict = estimate.center > 0 ? Verdict::slower : Verdict::faster;
  } else if (estimate.center + margin < limit) {
    judgement.verdict = Verdict::same;
  }
  return judgement;
}

Judgement judge(const std::vector<double>& log_ratios, const Rule& rule) {
  const int count = static_cast<int>(log_ratios.size());
  if (count < looks.front()) {
    return {Verdict::undecided, {std::exp(trimmed_mean(log_ratios).center), {}, {}}};
  }
  Judgement last = judge_first(count, log_ratios, rule);
  if (last.verdict != Verdict::undecided) return last;
  // Following up a likely gain does not take back that a slowdown was ruled out.
  for (const int look : looks) {
    if (look >= count) break;
    const Judgement earlier = judge_first(look, log_ratios, rule);
    if (earlier.verdict == Verdict::same) last = earlier;
  }
  return last;
}

bool is_settled(const std::vector<double>& log_ratios, const Rule& rule) {
  const int count = static_cast<int>(log_ratios.size());
  if (count >= looks.back()) return true;
  if (!std::ranges::binary_search(looks, count)) return false;
  const Judgement now = judge_first(count, log_ratios, rule);
  const bool likely_gain = now.ratio.estimate * (1 + rule.threshold) < 1;
  return now.verdict == Verdict::same ? !likely_gain : now.verdict != Verdict::undecided;
}

bool is_placed(const std::vector<double>& log_ratios, double boundary) {
  const int count = static_cast<int>(log_ratios.size());
  if (count >= looks.back()) return true;
  if (!std::ranges::binary_search(looks, count)) return false;
  const CostRatio ratio = judge_first(count, log_ratios, {}).ratio;
  return ratio.low > 1 + boundary || ratio.high < 1 + boundary;
}

std::optional<double> detectable_slowdown(double noise, double rounds, int tests) {
  constexpr double missed = 0.1;
  const int count = static_cast<int>(std::min<double>(rounds, looks.back()));
  if (count < looks.front()) return std::nullopt;
  const Estimate then = {0, noise / std::sqrt(count),
                         static_cast<double>(trimmed_degrees_of_freedom(count))};
  return std::expm1(then.margin(false_alarm_rate / look_total / tests) + then.margin(missed));
}

std::optional<int> rounds_to_settle(const std::vector<double>& log_ratios, const Rule& rule) {
  const int count = static_cast<int>(log_ratios.size());
  if (count < looks.front()) return looks.front() - count;
  const Estimate now = trimmed_mean(log_ratios);
  for (const int look : looks) {
    if (look <= count) continue;
    const Estimate then = {now.center, now.standard_error * std::sqrt(1.0 * count / look),
                           static_cast<double>(trimmed_degrees_of_freedom(look))};
    if (judge(then, rule, look_total).verdict != Verdict::undecided) return look - count;
  }
  return std::nullopt;
}

}  // namespace lockstep::stats
