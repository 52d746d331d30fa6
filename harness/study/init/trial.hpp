#pragma once

#include <vector>

#include "model/experiment.hpp"
#include "side/side.hpp"
#include "study/init/gate_plan.hpp"

namespace lockstep::init {

/// Finds what each case of the programs costs, and compares as many as fit into `seconds` with
/// themselves, for their noise. A side's name is its target's.
std::vector<CaseCost> try_cases(const std::vector<Side>& programs, const Experiment& experiment,
                                double seconds);

}  // namespace lockstep::init
