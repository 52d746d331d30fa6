#pragma once

#include "judge/sequential.hpp"
#include "measure/engine.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"

namespace lockstep {

struct LiveComparison {
  Comparison comparison;
  Result old_result;
  int tests = 0;  ///< How many verdicts the false alarm rate was shared among.
};

/// Measures two sides in lock step, and judges each case. `questions` is the number of verdicts on
/// each case that can fail the gate, this one included.
LiveComparison compare(const ProbedSide& old_side, const ProbedSide& new_side,
                       const Settings& settings, int questions = 1);

/// Measures all sides in lock step on the named cases, and compares each of the others with the
/// first.
std::vector<LiveComparison> compare_with_first(const std::vector<ProbedSide>& sides,
                                               const std::vector<std::string>& names,
                                               const Settings& settings, int questions = 1);

/// Measures one case only until its interval lies to one side of `boundary`, a fraction. That is
/// enough to steer a search, but its verdict is not one to report.
CaseVerdict screen(const std::vector<ProbedSide>& pair, const std::string& name, double boundary,
                   const Settings& settings);

Source source_of(const Side& side);

}  // namespace lockstep
