#pragma once

#include <functional>
#include <string>
#include <vector>

#include "explain/samples.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep::explain {

/// This is asked after each cycle of placements.
using IsClear = std::function<bool(const Profiles&)>;

/// Launches two workers under the profiler, time and again, until the answer is clear or the time
/// is up. With no `is_clear`, there is only the labelled launch. Throws if a launch fails, or has
/// nothing to profile.
Profiles profile_case(const std::vector<Side>& pair, const std::string& name,
                      const Experiment& experiment, Clock::time_point deadline,
                      const IsClear& is_clear);

/// Does the same for two commands, with a whole launch for a step. It has no launches if they do
/// not start Kokkos.
Profiles profile_whole_launches(const std::vector<Side>& pair, Clock::time_point deadline,
                                const IsClear& is_clear);

}  // namespace lockstep::explain
