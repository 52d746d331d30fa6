#include "stats/total_time.hpp"

#include <algorithm>
#include <cmath>

#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"

namespace lockstep::judge {
namespace {

constexpr double one_side_of_95 = 0.025;

/// A long run's own error rests on the spread of a dozen turns or more.
constexpr double degrees_within_a_long_run = 11;
constexpr double min_error = 1e-12;

/// Waking and parking its threads costs a side up to this.
constexpr double idle_background = 0.02;

}  // namespace

LongRunDelta::LongRunDelta(const CaseSeries& pair) {
  const SideSeries& before = pair.sides[0];
  const SideSeries& after = pair.sides[1];
  if (after.long_runs.empty()) return;
  const std::vector<double> ratios = stats::log_ratios(before.rounds, after.rounds);
  // A shortened run is a single turn, with no spread of its own. That of the rounds stands in.
  const double scatter = ratios.size() > 1 ? stats::trimmed_mean(ratios).scatter(ratios.size()) : 0;
  for (std::size_t i = 0; i < before.long_runs.size() && i < after.long_runs.size(); ++i) {
    const LongRun& old_run = before.long_runs[i];
    const LongRun& new_run = after.long_runs[i];
    const double old_excess = std::log(old_run.total / old_run.typical);
    values_.push_back(std::log(new_run.total / new_run.typical) - old_excess);
    errors_.push_back(std::max(new_run.error > 0 ? new_run.error : scatter, min_error));
  }
}

stats::Estimate LongRunDelta::estimate() const {
  if (values_.empty()) return {};
  if (long_runs() >= stats::looks_at_long_runs().front()) return stats::mean_of_rounds(values_, 1);

  double weights = 0;
  double weighted = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    weights += 1 / (errors_[i] * errors_[i]);
    weighted += values_[i] / (errors_[i] * errors_[i]);
  }
  stats::Estimate within{weighted / weights, 1 / std::sqrt(weights),
                         degrees_within_a_long_run * long_runs()};
  if (long_runs() == 1) return within;

  // Long runs that disagree by more than their errors have understated them.
  double squares = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    squares += std::pow((values_[i] - within.center) / errors_[i], 2);
  }
  within.standard_error *= std::sqrt(std::max(1.0, squares / (long_runs() - 1)));
  return within;
}

bool LongRunDelta::recurs(double least) const {
  const stats::Estimate delta = estimate();
  return long_runs() >= stats::looks_at_long_runs().front() &&
         std::abs(delta.center) >= std::max(least, delta.margin(one_side_of_95));
}

double background_cost_of(const SideSeries& before, const SideSeries& after) {
  std::vector<double> gains;
  for (std::size_t i = 0; i < before.rounds.size() && i < after.rounds.size(); ++i) {
    // Where those threads take the CPU from its own turns, its time shows them already.
    gains.push_back(
        (after.rounds[i].background - before.rounds[i].background) -
        std::max(0.0, after.rounds[i].self_contention - before.rounds[i].self_contention));
  }
  const stats::Estimate gain = stats::trimmed_mean(gains);
  return gain.center - gain.margin(one_side_of_95) > idle_background ? gain.center : 0;
}

}  // namespace lockstep::judge
