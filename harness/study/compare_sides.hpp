#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"
#include "stats/compare.hpp"

namespace lockstep {

/// This holds what one comparison is to find out, beyond what the experiment says.
struct Scope {
  std::vector<std::string> names{};  ///< It is about these cases, or else about the selected ones.
  int questions = 1;  ///< This many verdicts on each case can fail the gate, this one included.
  bool explains = true;

  /// With this fraction, the one case is measured only until it is known to lie above or below it.
  /// That is enough to steer a search, but its verdict is not one to report.
  std::optional<double> boundary{};

  bool times_old_side = false;  ///< Even an unchanged case needs its figure from the old side.

  // These two are for figures that were not measured side by side.
  judge::Drifts drifts{};
  std::optional<double> noise{};
};

struct SideComparison {
  Comparison comparison;
  Run old_run;
  int tests = 0;  ///< The false alarm rate was shared among this many verdicts.
};

/// Compares each of the later sides with the first. Of sides that run, the cases that have changed
/// are measured in lock step until they are decided, and what is slower is then explained. Stored
/// figures are taken as they are.
std::vector<SideComparison> compare_sides(const std::vector<Side>& sides,
                                          const Experiment& experiment, const Scope& scope = {});

inline Comparison compare_sides(const Side& before, const Side& after, const Experiment& experiment,
                                const Scope& scope = {}) {
  return compare_sides(std::vector{before, after}, experiment, scope).front().comparison;
}

}  // namespace lockstep
