#include "stats/rank_scan.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace lockstep::stats {
namespace {

constexpr std::size_t shortest_side = 3;

/// Less their mean. Ties share theirs.
std::vector<double> centred_ranks(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> order(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) order[i] = {values[i], i};
  std::ranges::sort(order);
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    const double rank = (static_cast<double>(first + end) - static_cast<double>(order.size())) / 2;
    for (std::size_t i = first; i < end; ++i) ranks[order[i].second] = rank;
  }
  return ranks;
}

double rank_sum_variance(std::size_t before, std::size_t count) {
  return static_cast<double>(before) * static_cast<double>(count - before) *
         static_cast<double>(count + 1) / 12;
}

double log_sinhc(double x) {
  return x + std::log(-std::expm1(-2 * x) / (2 * x));
}

/// Chernoff's bound, from the statistic's exact generating function. For a short side it is far
/// below the normal one, and it is exact where the sides do not overlap.
double log_tail(double excess, std::size_t fewer, std::size_t more) {
  const auto bound = [&](double log_t) {
    const double t = std::exp(log_t);
    double sum = -t * excess;
    for (std::size_t i = 1; i <= fewer; ++i) {
      sum += log_sinhc(static_cast<double>(more + i) * t / 2) -
             log_sinhc(static_cast<double>(i) * t / 2);
    }
    return sum;
  };
  double low = -12;
  double high = 3;
  while (high - low > 0.01) {
    const double third = (high - low) / 3;
    if (bound(low + third) < bound(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return bound(low);
}

}  // namespace

RankSplit::RankSplit(std::span<const double> values) : count(values.size()) {
  const std::vector<double> ranks = centred_ranks(values);
  double sum = 0;
  double best = 0;
  for (std::size_t split = 1; split + shortest_side <= count; ++split) {
    sum += ranks[split - 1];
    const double score = sum * sum / rank_sum_variance(split, count);
    if (split < shortest_side || score <= best) continue;
    best = score;
    before = split;
    excess = std::abs(sum);
  }
}

double RankSplit::log_chance(double damping) const {
  constexpr std::size_t as_good_as_normal = 64;
  constexpr double least_telling = -3;
  if (before == 0) return 0;
  const double damped = damping * excess;
  const std::size_t fewer = std::min(before, count - before);
  double tail = -damped * damped / 2 / rank_sum_variance(before, count);
  if (fewer < as_good_as_normal && tail < least_telling)
    tail = log_tail(damped, fewer, count - fewer);
  return tail + std::log(2 * static_cast<double>(count + 1 - 2 * shortest_side));
}

}  // namespace lockstep::stats
