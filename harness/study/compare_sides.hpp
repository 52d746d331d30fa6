#pragma once

#include <string>
#include <vector>

#include "measure/measure.hpp"
#include "model/comparison.hpp"

namespace lockstep {

struct LiveComparison {
  Comparison comparison;
  Run old_run;
  int tests = 0;  ///< How many verdicts the false alarm rate was shared among.
};

/// Measures all sides in lock step until the named cases are decided, and compares each of the
/// others with the first. `questions` is the number of verdicts on each case that can fail the
/// gate, this one included.
std::vector<LiveComparison> compare_live(const std::vector<Side>& sides,
                                         const std::vector<std::string>& names,
                                         const Experiment& experiment, int questions = 1);

/// The same for two sides, on the selected cases.
LiveComparison compare_live(const Side& old_side, const Side& new_side,
                            const Experiment& experiment, int questions = 1);

/// Measures one case only until its interval lies to one side of `boundary`, a fraction. That is
/// enough to steer a search, but its verdict is not one to report.
Finding screen(const std::vector<Side>& pair, const std::string& name, double boundary,
               const Experiment& experiment);

}  // namespace lockstep
