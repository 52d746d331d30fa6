#pragma once

#include <vector>

#include "model/checkup.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Says what is wrong with how a worker was built and is placed. `root` holds this host's proc and
/// sys.
std::vector<Diagnosis> diagnoses_of(const Side& side, const fs::path& root = "/");

/// Watches this host for a moment, which should be idle.
std::optional<Diagnosis> other_work();

/// Compares a side with itself for a while, and reckons what a comparison with the whole
/// budget could detect.
Checkup diagnose(const Side& side, const Experiment& experiment);

}  // namespace lockstep
