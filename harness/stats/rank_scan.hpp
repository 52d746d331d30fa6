#pragma once

#include <span>

namespace lockstep::stats {

/// Where the values before differ most from those after, by the Mann-Whitney statistic.
struct RankSplit {
  explicit RankSplit(std::span<const double> values);

  /// The log of a bound on the chance that values in random order have such a split anywhere.
  /// `damping` shrinks the statistic first.
  double log_chance(double damping) const;

  std::size_t count;
  std::size_t before = 0;  ///< 0 if the values are too few, or all alike.
  double excess = 0;       ///< Of the sum of their ranks over its mean, either way.
};

}  // namespace lockstep::stats
