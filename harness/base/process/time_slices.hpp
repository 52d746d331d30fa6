#pragma once

#include <memory>
#include <random>
#include <vector>

#include "base/process/process.hpp"

namespace lockstep {

struct TimedProcess {
  std::unique_ptr<Process> process;  ///< It has no ending if it ran out of time.
  Seconds ran{0};
};

TimedProcess run_timed(const Command& command, Seconds timeout);

struct Slicing {
  Seconds slice{0.01};
  bool keeps_pace =
      false;  ///< One that has ended still has its slices, so the others' shares stay as they were.
};

/// Runs the commands to their ends, with all processes of all but one stopped at any moment. Each
/// one's time is the sum of its slices, which is what `timeout` limits.
std::vector<TimedProcess> run_in_slices(const std::vector<Command>& commands, Seconds timeout,
                                        std::mt19937_64& random, const Slicing& slicing = {});

}  // namespace lockstep
