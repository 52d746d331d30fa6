#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "side/footprints/changed_cases.hpp"

namespace lockstep {

/// This decides which cases need no timing, and then gives those their rows.
class UnchangedCases {
 public:
  /// Each of the later sides is held against the first. Nothing is unchanged under --time-all.
  UnchangedCases(const std::vector<Side>& sides, std::vector<std::string> names,
                 const Experiment& experiment);

  /// Gives the cases that some side has to run, in their order.
  std::vector<std::string> to_run() const;

  /// Says whether any side's verdict on the case depends on its times.
  bool needs_verdict(const std::string& name) const;

  /// Puts the unchanged cases into the comparison of the side with that number, in place of any
  /// rows that they have. It also says what the others run.
  void add_to(Comparison& comparison, std::size_t side) const;

  /// Adds the cases that were not run, with no figures.
  void add_to(Run& old_run) const;

 private:
  std::vector<std::string> names_;
  const Rules& rules_;
  std::vector<ChangedCases> by_side_;  ///< It is empty if all cases are timed.
};

/// Gives the comparison of a build with itself.
Comparison all_unchanged(const std::vector<std::string>& names, const Rules& rules);

}  // namespace lockstep
