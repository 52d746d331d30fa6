#pragma once

#include <memory>
#include <string>
#include <vector>
#include "base/process/time_slices.hpp"
#include "formats/repetitions.hpp"
#include "side/side.hpp"

namespace lockstep {

/// What the driver asks of one launch of an outside program. A program that cannot pick its cases,
/// or repeat them, ignores it.
struct ProgramRequest {
  std::vector<std::string> names{};  ///< These cases are to run.
  double min_time = 0;               ///< Each repetition is to take at least this many seconds.
  int repetitions = 1;
  bool with_counts = false;  ///< The profiler is to count what Kokkos does.
};

/// What one launch tells of one case.
struct CaseFigures {
  readers::Repetitions repetitions;
  Workload workload{};
};

/// One launch of a program that knows nothing of Lockstep. Each kind of program says here how it
/// is told what to run, and how its figures are read.
class ProgramLaunch {
 public:
  ProgramLaunch() = default;
  ProgramLaunch(const ProgramLaunch&) = delete;
  ProgramLaunch& operator=(const ProgramLaunch&) = delete;
  virtual ~ProgramLaunch() = default;

  virtual Command command() const = 0;
  virtual Seconds timeout() const = 0;

  /// The status is `failed` if the launch failed, or lacks the case.
  virtual CaseFigures figures_of(const TimedProcess& run, const std::string& name) = 0;

  /// Gives what the profiler left if it was loaded, as a text for each process.
  virtual std::vector<std::string> profiles() const { return {}; }
};

using MakeLaunch = std::unique_ptr<ProgramLaunch> (*)(const Side& side,
                                                      const ProgramRequest& request);

}  // namespace lockstep
