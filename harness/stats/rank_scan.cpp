#include "stats/rank_scan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace lockstep::stats {
namespace {

constexpr std::size_t shortest_side = 3;
constexpr std::size_t long_side = 64;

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

struct Candidate {
  std::size_t before = 0;
  double excess = 0;  ///< Of the sum of their ranks over its mean, either way.
  double score = 0;   ///< Its square, in variances.
};

/// The best for each length of the shorter side, roughly. A score means more the shorter that is.
std::map<int, Candidate> candidates_in(std::span<const double> values, double damping) {
  constexpr double min_score = 6;  // None below could pass.
  const std::vector<double> ranks = centred_ranks(values);
  std::map<int, Candidate> best;
  double sum = 0;
  for (std::size_t before = 1; before + shortest_side <= values.size(); ++before) {
    sum += damping * ranks[before - 1];
    const double score = sum * sum / rank_sum_variance(before, values.size());
    if (before < shortest_side || score < min_score) continue;
    const std::size_t fewer = std::min({before, values.size() - before, long_side});
    Candidate& known = best[static_cast<int>(3 * std::log2(fewer))];
    if (score > known.score) known = {before, std::abs(sum), score};
  }
  return best;
}

/// Of one order among all ways to choose `fewer` of `count`.
double log_least_chance(std::size_t fewer, std::size_t count) {
  const auto log_factorial = [](std::size_t n) { return std::lgamma(static_cast<double>(n) + 1); };
  return log_factorial(fewer) + log_factorial(count - fewer) - log_factorial(count);
}

}  // namespace

std::optional<std::size_t> split_by_rank(std::span<const double> values, double rate,
                                         double damping) {
  const std::size_t count = values.size();
  if (count < 2 * shortest_side) return std::nullopt;
  double needed = std::log(rate / 2 / static_cast<double>(count + 1 - 2 * shortest_side));
  std::optional<std::size_t> found;
  for (const auto& [length, each] : candidates_in(values, damping)) {
    const std::size_t fewer = std::min(each.before, count - each.before);
    // The tail is slow to compute, and no smaller than this share of the least.
    const double max_excess = static_cast<double>(fewer) * static_cast<double>(count - fewer) / 2;
    if (log_least_chance(fewer, count) * std::pow(each.excess / max_excess, 2) > needed) continue;
    const double tail =
        fewer < long_side ? log_tail(each.excess, fewer, count - fewer) : -each.score / 2;
    if (tail > needed) continue;
    needed = tail;
    found = each.before;
  }
  return found;
}

}  // namespace lockstep::stats
