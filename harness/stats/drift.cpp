#include "stats/drift.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep::stats {
namespace {

constexpr double min_drift = 0.005;  // A few runs can agree by luck.
constexpr double as_good_as_normal = 1e6;

/// Gives the scatter of one run, in place of a standard error. It has no degrees of freedom if the
/// runs are too few.
Estimate scatter_of(std::vector<double> costs) {
  if (costs.size() < runs_to_learn_drift) return {};
  for (double& cost : costs) cost = std::log(cost);
  Estimate scatter = trimmed_mean(costs);
  scatter.standard_error = std::max(min_drift, scatter.scatter(costs.size()));
  return scatter;
}

double variance_of_median(const Estimate& scatter, std::size_t runs) {
  const double loss = runs < runs_to_learn_drift ? 1 : std::numbers::pi / 2;
  return loss * std::pow(scatter.standard_error, 2) / static_cast<double>(runs);
}

}  // namespace

Change change_between(const std::vector<double>& old_costs, const std::vector<double>& new_costs,
                      double rounding_error, double noise, double tail, const Estimate& known) {
  const double change = std::log(median(new_costs) / median(old_costs));
  Estimate before = scatter_of(old_costs);
  Estimate after = scatter_of(new_costs);
  if (known.degrees_of_freedom > before.degrees_of_freedom) {
    before = {0, std::max(min_drift, known.standard_error), known.degrees_of_freedom};
  }
  const double seen = std::hypot(before.standard_error, after.standard_error);
  const bool has_both = before.degrees_of_freedom > 0 && after.degrees_of_freedom > 0;
  const double allowed = std::max(noise, has_both ? seen : seen * std::numbers::sqrt2);
  const Estimate assumed = {change, std::hypot(allowed, rounding_error), as_good_as_normal};
  if (seen == 0) return {assumed};

  if (before.degrees_of_freedom == 0) before = after;
  if (after.degrees_of_freedom == 0) after = before;
  const double old_part = variance_of_median(before, old_costs.size());
  const double new_part = variance_of_median(after, new_costs.size());
  const double welch =
      std::pow(old_part + new_part, 2) / (old_part * old_part / before.degrees_of_freedom +
                                          new_part * new_part / after.degrees_of_freedom);
  const Estimate learnt = {change, std::sqrt(old_part + new_part + rounding_error * rounding_error),
                           has_both ? welch : before.degrees_of_freedom};
  if (learnt.margin(tail) < assumed.margin(tail)) return {learnt, true};
  return {assumed, allowed > noise};
}

Estimate change_since(const std::vector<double>& stored_seconds, double today_seconds,
                      const Estimate& known) {
  const auto runs = static_cast<double>(stored_seconds.size());
  double mean = 0;
  for (const double seconds : stored_seconds) mean += std::log(seconds) / runs;
  const double change = std::log(today_seconds) - mean;
  const double widening = std::sqrt(1 + 1 / runs);
  if (known.degrees_of_freedom >= runs) {
    return {change, std::max(min_drift, known.standard_error) * widening, known.degrees_of_freedom};
  }
  if (stored_seconds.size() < runs_to_learn_drift) {
    return {change, assumed_drift * widening, as_good_as_normal};
  }

  double squares = 0;
  for (const double seconds : stored_seconds) squares += std::pow(std::log(seconds) - mean, 2);
  return {change, std::max(min_drift, std::sqrt(squares / (runs - 1))) * widening, runs - 1};
}

}  // namespace lockstep::stats
