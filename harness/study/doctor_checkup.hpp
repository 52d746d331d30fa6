#pragma once

#include "model/experiment.hpp"
#include "side/probe.hpp"
#include "model/checkup.hpp"

namespace lockstep {

/// Compares a side with itself for a while, and reckons what a comparison with the whole
/// budget could detect.
Checkup diagnose(const ProbedSide& side, const Experiment& experiment);

}  // namespace lockstep
