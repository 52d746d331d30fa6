#pragma once

#include "measure/probe.hpp"
#include "model/diagnosis.hpp"

namespace lockstep {

/// Compares a side with itself for a while, and reckons what a comparison with the settings' whole
/// budget could detect.
Diagnosis diagnose(const ProbedSide& side, const Settings& settings);

}  // namespace lockstep
