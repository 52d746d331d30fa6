#pragma once

#include <string>
#include <vector>

#include "measure/engine.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Measures the named cases on any number of sides at the same time, over their layouts, and while
/// no run that shares the cache builds on this host. Gives a run for each side.
std::vector<Run> measure(const std::vector<Side>& sides, const std::vector<std::string>& names,
                         const Experiment& experiment, const StopRule& stop);

/// Gives what is known of a side before any of its cases is measured.
Run run_without_cases(const Side& side);

/// Stops each case after so many rounds, or at the end of the budget.
StopRule after_rounds(std::size_t rounds, const Budget& budget);

}  // namespace lockstep
