#include "stats/sequential.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "model/samples.hpp"

namespace lockstep::stats {
namespace {

constexpr double interval_tail = 0.025;
constexpr int rounds_for_an_interval = 3;

/// A trimmed mean of fewer values leaves none out.
constexpr int rounds_to_trim = 5;

int groups_among(int rounds, int placements) {
  if (placements > 1 && rounds >= rounds_to_trim * layouts_a_set) return layouts_a_set;
  return rounds >= rounds_to_trim * placements ? placements : 1;
}

/// A launch may fall into a slow mode at one placement only, and a few launches there may agree by
/// chance. So a change counts only if at least half of the rounds show half of it.
bool shows_in_most_rounds(const std::vector<double>& log_ratios, double center) {
  return 2 * std::ranges::count_if(log_ratios,
                                   [&](double ratio) { return ratio / center > 0.5; }) >=
         std::ssize(log_ratios);
}

/// A loop that has only moved can lose a little in most layouts and gain much in one, which
/// trimming the ratios drops. Over all layouts, though, both sides meet the same costs. So the
/// sides' own means must show half of a change too. Until all layouts have been seen, those means
/// must also differ by more than two steps between the layouts' costs.
bool shows_in_each_sides_mean(const std::vector<double>& log_ratios, double center,
                              const TestPlan& plan, std::span<const double> old_log_costs) {
  if (old_log_costs.empty()) return true;
  const int seen = std::min(plan.layouts.fewest, static_cast<int>(log_ratios.size()));
  std::vector<double> before(log_ratios.size());
  std::vector<double> after(log_ratios.size());
  std::copy_n(old_log_costs.begin(), before.size(), before.begin());
  std::ranges::transform(before, log_ratios, after.begin(), std::plus());
  before = means_of_strata(before, seen);
  after = means_of_strata(after, seen);
  const double change = trimmed_mean(after).center - trimmed_mean(before).center;
  const double step = 2 * std::min(interquartile_range(before), interquartile_range(after)) / seen;
  return change / center > 0.5 && (seen == layouts_a_set || std::abs(change) > 2 * step);
}

Judgement judge_first(int count, const std::vector<double>& log_ratios, const TestPlan& plan,
                      std::span<const double> old_log_costs) {
  const std::vector<double> first(log_ratios.begin(), log_ratios.begin() + count);
  const Estimate estimate = mean_over_layouts(first, plan);
  Judgement judgement = judge(estimate, plan, share_of_look(count, looks(plan.placements)));
  const bool is_change =
      judgement.verdict == Verdict::slower || judgement.verdict == Verdict::faster;
  if (count < looks(plan.placements).front() ||
      (is_change && !(shows_in_most_rounds(first, estimate.center) &&
                      shows_in_each_sides_mean(first, estimate.center, plan, old_log_costs)))) {
    judgement.verdict = Verdict::undecided;
  }
  return judgement;
}

Estimate expected_after(int rounds, double center, double noise, int placements) {
  const int groups = groups_among(rounds, placements);
  const int degrees = groups * trimmed_degrees_of_freedom(rounds / groups);
  return {center, noise / std::sqrt(rounds), static_cast<double>(degrees), tail_excess_of_trimming};
}

/// Gives the distance from zero that an estimate must pass at a look that has this `share`.
double margin_of_test(const Estimate& estimate, const TestPlan& plan, double share) {
  return estimate.margin(plan.alarm_rate * share / plan.tests / estimate.tail_excess);
}

}  // namespace

Looks looks(int placements) {
  static constexpr std::array plain = {5, 7, 10, 14, 20, 28, 40, 56, 80, 113, 160, 226};
  static constexpr std::array in_cycles = {8, 16, 24, 32, 40, 56, 80, 112, 160, 224, 320, 448};
  return placements > 1 ? in_cycles : plain;
}

Looks looks_at_long_runs() {
  static constexpr std::array counts = {4, 6, 8, 12, 16, 24, 32, 48};
  return counts;
}

Estimate mean_of_rounds(const std::vector<double>& log_ratios, int placements) {
  return stratified_mean(log_ratios, groups_among(static_cast<int>(log_ratios.size()), placements));
}

Estimate mean_over_layouts(const std::vector<double>& log_ratios, const TestPlan& plan) {
  const Estimate mean = mean_of_rounds(log_ratios, plan.placements);
  const auto [fewest, most] = plan.layouts;
  const int rounds = static_cast<int>(log_ratios.size());
  if (fewest == layouts_a_set || rounds < fewest + placements_a_cycle) return mean;
  // Layouts of one placement differ in their lines. Those that a side has are a sample of them.
  const int seen = std::min(most, rounds / placements_a_cycle * placements_a_cycle);
  Estimate of_lines = stratified_mean(means_of_strata(log_ratios, seen), placements_a_cycle);
  of_lines.center = 0;
  of_lines.standard_error = of_lines.scatter(seen) * std::sqrt(1.0 / fewest - 1.0 / layouts_a_set);
  return sum_of(mean, of_lines);
}

double share_of_look(int count, Looks looks) {
  // Most cases are decided early, where few degrees of freedom make a strict level costly.
  constexpr std::array early = {0.3, 0.25, 0.15, 0.06};
  const auto look =
      static_cast<std::size_t>(std::ranges::lower_bound(looks, count) - looks.begin());
  if (look < early.size()) return early.at(look);
  return (1 - std::accumulate(early.begin(), early.end(), 0.0)) /
         static_cast<double>(looks.size() - early.size());
}

bool is_significant(const Estimate& estimate, const TestPlan& plan, double share) {
  return std::abs(estimate.center) > margin_of_test(estimate, plan, share);
}

Judgement judge(const Estimate& estimate, const TestPlan& plan, double share) {
  Judgement judgement;
  judgement.ratio.estimate = std::exp(estimate.center);
  if (estimate.degrees_of_freedom < 1) return judgement;

  const double size = std::abs(estimate.center);
  const double margin = std::hypot(estimate.margin(interval_tail * share), plan.bias * size);
  judgement.ratio.low = std::exp(estimate.center - margin);
  judgement.ratio.high = std::exp(estimate.center + margin);

  const double limit = std::log1p(plan.threshold);
  if (size > limit && is_significant(estimate, plan, share)) {
    judgement.verdict = estimate.center > 0 ? Verdict::slower : Verdict::faster;
  } else if (estimate.center + margin < limit) {
    judgement.verdict = Verdict::same;
  }
  return judgement;
}

Judgement judge(const std::vector<double>& log_ratios, const TestPlan& plan,
                std::span<const double> old_log_costs) {
  const int count = static_cast<int>(log_ratios.size());
  if (count < rounds_for_an_interval) {
    return {Verdict::undecided, {std::exp(trimmed_mean(log_ratios).center), {}, {}}};
  }
  Judgement last = judge_first(count, log_ratios, plan, old_log_costs);
  if (last.verdict != Verdict::undecided) return last;
  // Following up a likely gain does not take back that a slowdown was ruled out.
  for (const int look : looks(plan.placements)) {
    if (look >= count) break;
    const Judgement earlier = judge_first(look, log_ratios, plan, old_log_costs);
    if (earlier.verdict == Verdict::same) last = earlier;
  }
  return last;
}

bool is_placed(const std::vector<double>& log_ratios, double boundary, int placements) {
  const int count = static_cast<int>(log_ratios.size());
  if (count >= looks(placements).back()) return true;
  if (!std::ranges::binary_search(looks(placements), count)) return false;
  const CostRatio ratio = judge_first(count, log_ratios, {boundary, 1, placements}, {}).ratio;
  return ratio.low > 1 + boundary || ratio.high < 1 + boundary;
}

bool is_settled(const std::vector<double>& log_ratios, const TestPlan& plan,
                std::span<const double> old_log_costs) {
  const int count = static_cast<int>(log_ratios.size());
  if (count >= looks(plan.placements).back()) return true;
  if (!std::ranges::binary_search(looks(plan.placements), count)) return false;
  const Judgement now = judge_first(count, log_ratios, plan, old_log_costs);
  const bool likely_gain = now.ratio.estimate * (1 + plan.threshold) < 1;
  return now.verdict == Verdict::same ? !likely_gain : now.verdict != Verdict::undecided;
}

std::optional<double> detectable_slowdown(double noise, double rounds, const TestPlan& plan) {
  constexpr double missed = 0.1;
  const int count = static_cast<int>(std::min<double>(rounds, looks(plan.placements).back()));
  if (count < looks(plan.placements).front()) return std::nullopt;
  const Estimate then = expected_after(count, 0, noise, plan.placements);
  return std::expm1(margin_of_test(then, plan, share_of_look(count, looks(plan.placements))) +
                    then.margin(missed));
}

std::optional<int> rounds_to_settle(const std::vector<double>& log_ratios, const TestPlan& plan) {
  const int count = static_cast<int>(log_ratios.size());
  const Looks all = looks(plan.placements);
  if (count < all.front()) return all[1] - count;  // The noise is unknown, so allow for some.
  const Estimate now = mean_over_layouts(log_ratios, plan);
  for (const int look : all) {
    if (look <= count) continue;
    const Estimate then = expected_after(look, now.center, now.scatter(count), plan.placements);
    if (judge(then, plan, share_of_look(look, looks(plan.placements))).verdict !=
        Verdict::undecided)
      return look - count;
  }
  // Until each placement is trimmed by itself, what tells them apart cannot be told from noise.
  if (groups_among(count, plan.placements) < plan.placements)
    return rounds_to_trim * plan.placements - count;
  return std::nullopt;
}

}  // namespace lockstep::stats
