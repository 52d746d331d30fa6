#pragma once

#include "model/rules.hpp"
#include "model/run.hpp"
#include "side/side.hpp"

/// Cases whose names differ only from "/bounds:" on are launch configurations of one workload.
namespace lockstep {

/// Whether `names` holds another configuration of the same workload.
bool has_rivals(const std::string& name, const std::vector<std::string>& names);

/// Ranks each workload's configurations, and gives each case the kernel that it names. Where a case
/// also tells what the CUDA runtime made of that kernel, a note says whether the two agree.
void rank_configurations(Run& run, const Side& side, const Rules& rules);

}  // namespace lockstep
