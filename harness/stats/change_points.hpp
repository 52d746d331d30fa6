#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stats/estimate.hpp"

namespace lockstep::stats {

/// Says how many values come before the place where they differ most from those after, by the
/// Mann-Whitney statistic. It gives nothing unless values in random order have such a place with a
/// chance under `rate`. `damping` shrinks the statistic first.
std::optional<std::size_t> split_by_rank(std::span<const double> values, double rate,
                                         double damping = 1);

/// Jumps and slow drift in a machine's runs. docs/statistics.md gives the method.

/// This says how often a whole history without a change may show one.
inline constexpr double false_change_rate = 0.05;

struct LevelChange {
  bool is_drift = false;
  std::size_t from = 0;  ///< The last run that is surely before it.
  std::size_t to = 0;    ///< This is the first that is surely after.
  double size = 0;
};

struct Segmentation {
  std::vector<LevelChange> changes;
  std::vector<double> levels;  ///< This says what each run would be without its noise.
  Estimate scatter;            ///< Its error is the sd of a run, with the jumps taken out.
};

struct CaseRuns {
  std::vector<double> log_costs;  ///< There is at least one.
  double threshold = 0;           ///< A smaller change is left out.
};

/// Does that for the cases of one machine. `rate` is their share of the false changes.
std::vector<Segmentation> segment(const std::vector<CaseRuns>& cases,
                                  double rate = false_change_rate);

}  // namespace lockstep::stats
