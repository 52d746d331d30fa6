#pragma once

#include "measure/experiment.hpp"
#include "measure/probe.hpp"
#include "results/checkup.hpp"

namespace lockstep {

/// Compares a side with itself for a while, and reckons what a comparison with the whole
/// budget could detect.
Checkup diagnose(const ProbedSide& side, const Experiment& experiment);

}  // namespace lockstep
