#include "stats/single_runs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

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
