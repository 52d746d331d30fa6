#pragma once

#include <string>
#include <vector>

#include "study/history/stored_runs.hpp"

namespace lockstep {

/// The runs of one suite on one machine.
struct RunGroup {
  std::string machine;
  std::string suite;  ///< From the paths of its files, if it came from files.
  RunList runs;
  RunList faults{};  ///< Files that should have been its runs, in the order of their times.
};

/// Runs that were measured go by hardware class, shape and label. Those from files also go by their
/// paths and hosts, as docs/history.md tells.
std::vector<RunGroup> group_runs(const StoredRuns& stored);

}  // namespace lockstep
