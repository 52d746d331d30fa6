#pragma once

namespace lockstep {

/// What a launch does with a case.
enum class Job {
  as_built,  ///< A round of the executables as they are.
  round,     ///< A few turns, at the next placement.
  stretch,   ///< As many steps as the case would run alone.
  profile    ///< Turns under the profiler, which count for no verdict.
};

/// What an open case should get next.
struct Need {
  Job job = Job::round;
  double suspicion = 0;  ///< How far its log ratio seems to lie past the threshold, if it does.
  bool is_unverified = false;  ///< It would fail the gate if it got no more time.
};

}  // namespace lockstep
