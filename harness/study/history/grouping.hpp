#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "study/history/stored_runs.hpp"

namespace lockstep {

// These functions tell what a result file's path says of it.

/// Gives the last word of 7 to 40 hexadecimal digits that has both figures and letters, or nothing
/// if none.
std::string commit_in(const std::string& path);

/// Gives what stays the same from night to night: "Aurora/blas" of
/// "Aurora/2026-08-07/blas_ef93d81.json".
fs::path lasting_part(const fs::path& path);

std::string without_digits(std::string text);

/// This is the runs of one suite on one machine.
struct RunGroup {
  std::string machine;
  std::string suite;  ///< It comes from the paths of its files, if it came from files.
  RunList runs;
  /// These are files that should have been its runs, in the order of their times.
  RunList faults{};
};

/// Runs that were measured go by hardware class, shape and label. Those from files also go by their
/// paths and hosts, as docs/history.md tells.
std::vector<RunGroup> group_runs(const StoredRuns& stored);

}  // namespace lockstep
