#pragma once

#include <vector>

#include "model/experiment.hpp"
#include "model/run.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Launches a side alone, and reads each host's counters around one long turn of each case. A
/// counter is the whole host's and may lag, so turns in lock step could not be told apart.
///
/// The cases' costs set the number of steps, so that sides given the same ones do the same work.
Traffic survey_traffic(const Side& side, const std::vector<const CaseRun*>& cases,
                       const Method& method);

}  // namespace lockstep
