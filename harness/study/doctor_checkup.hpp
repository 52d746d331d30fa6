#pragma once

#include "model/checkup.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Compares a side with itself for a while, and reckons what a comparison with the whole
/// budget could detect.
Checkup diagnose(const Side& side, const Experiment& experiment);

}  // namespace lockstep
