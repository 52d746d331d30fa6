#pragma once

namespace lockstep {

/// What a launch does with a case.
enum class JobKind {
  as_built,  ///< A round of the executables as they are.
  round,     ///< A few turns, at the next placement.
  long_run,  ///< As many steps as the case would run alone.
  profile    ///< Turns under the profiler, which count for no verdict.
};

/// What an open case should get next.
struct NextJob {
  JobKind kind = JobKind::round;
  double excess_over_threshold =
      0;  ///< How far its log ratio seems to lie past the threshold, if it does.
  bool is_unverified = false;  ///< It would fail the gate if it got no more time.
};

}  // namespace lockstep
