#include "stats/drift.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::stats {

Estimate change_since(const std::vector<double>& stored_seconds, double today_seconds) {
  constexpr double least_drift = 0.005;  // A few runs can agree by luck.
  constexpr double as_good_as_normal = 1e6;

  const auto runs = static_cast<double>(stored_seconds.size());
  double mean = 0;
  for (const double seconds : stored_seconds) mean += std::log(seconds) / runs;
  const double change = std::log(today_seconds) - mean;
  const double widening = std::sqrt(1 + 1 / runs);
  if (stored_seconds.size() < runs_to_learn_drift) {
    return {change, assumed_drift * widening, as_good_as_normal};
  }

  double squares = 0;
  for (const double seconds : stored_seconds) squares += std::pow(std::log(seconds) - mean, 2);
  return {change, std::max(least_drift, std::sqrt(squares / (runs - 1))) * widening, runs - 1};
}

}  // namespace lockstep::stats
