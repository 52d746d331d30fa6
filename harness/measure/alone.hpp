#pragma once

#include "measure/measure.hpp"
#include "model/rules.hpp"
#include "model/run.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Cases whose names differ only from "/bounds:" on are launch configurations of one workload.

/// Says whether `names` holds another configuration of the same workload.
bool has_rivals(const std::string& name, const std::vector<std::string>& names);

/// Ranks each workload's configurations, and gives each case the kernel that it names. Where a case
/// also tells what the CUDA runtime made of that kernel, a note says whether the two agree.
void rank_configurations(Run& run, const Side& side, const Rules& rules);

/// Measures one side alone, and ranks its launch configurations.
Run run_alone(const Side& side, const Experiment& experiment);

/// Measures one side in lock step with itself. A baseline's worker will later be measured beside
/// another, and its stored figures must come from the same conditions.
Run run_beside_itself(const Side& side, const Experiment& experiment);

/// Does the same, but a case that the budget does not reach is left out, and named in a note.
Run run_within_budget(const Side& side, const Experiment& experiment);

}  // namespace lockstep
