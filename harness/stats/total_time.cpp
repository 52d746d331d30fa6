#include "stats/total_time.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::judge {
namespace {

constexpr double one_side_of_95 = 0.025;

/// A stretch's own error rests on the spread of a dozen turns or more.
constexpr double degrees_within_a_stretch = 11;
constexpr double least_error = 1e-12;

/// Waking and parking its threads costs a side up to this.
constexpr double idle_background = 0.02;

}  // namespace

Excess::Excess(const CaseSeries& pair) {
  const SideSeries& before = pair.sides[0];
  const SideSeries& after = pair.sides[1];
  for (std::size_t i = 0; i < before.stretches.size() && i < after.stretches.size(); ++i) {
    const Stretch& old_run = before.stretches[i];
    const Stretch& new_run = after.stretches[i];
    const double old_excess =
        pair.schedule.only_new_side_stretches ? 0 : std::log(old_run.total / old_run.typical);
    values_.push_back(std::log(new_run.total / new_run.typical) - old_excess);
    errors_.push_back(std::max(new_run.error, least_error));
  }
}

stats::Estimate Excess::best() const {
  if (values_.empty()) return {};
  double weights = 0;
  double weighted = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    weights += 1 / (errors_[i] * errors_[i]);
    weighted += values_[i] / (errors_[i] * errors_[i]);
  }
  stats::Estimate within{weighted / weights, 1 / std::sqrt(weights),
                         degrees_within_a_stretch * stretches()};
  if (stretches() == 1) return within;

  // Stretches that disagree by more than their errors have understated them.
  double squares = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    squares += std::pow((values_[i] - within.center) / errors_[i], 2);
  }
  within.standard_error *= std::sqrt(std::max(1.0, squares / (stretches() - 1)));
  const stats::Estimate between = stats::trimmed_mean(values_);
  const bool is_sharper = between.margin(one_side_of_95) < within.margin(one_side_of_95);
  return stretches() >= stretches_to_recur && is_sharper ? between : within;
}

std::optional<stats::Estimate> Excess::recurring(double least) const {
  if (stretches() < stretches_to_recur) return std::nullopt;
  const stats::Estimate between = stats::trimmed_mean(values_);
  if (std::abs(between.center) < std::max(least, between.margin(one_side_of_95))) {
    return std::nullopt;
  }
  return between;
}

double background_charge(const SideSeries& before, const SideSeries& after) {
  std::vector<double> gains;
  for (std::size_t i = 0; i < before.rounds.size() && i < after.rounds.size(); ++i) {
    // Where those threads take the CPU from its own turns, its time shows them already.
    gains.push_back((after.rounds[i].background - before.rounds[i].background) -
                    std::max(0.0, after.rounds[i].crowding - before.rounds[i].crowding));
  }
  const stats::Estimate gain = stats::trimmed_mean(gains);
  return gain.center - gain.margin(one_side_of_95) > idle_background ? gain.center : 0;
}

}  // namespace lockstep::judge
