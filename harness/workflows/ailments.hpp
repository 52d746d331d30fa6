#pragma once

#include <vector>

#include "measure/probe.hpp"
#include "model/diagnosis.hpp"

namespace lockstep {

/// What is wrong with how a worker was built and is placed. `root` holds this host's proc and sys.
std::vector<Ailment> ailments_of(const ProbedSide& side, const fs::path& root = "/");

/// Watches this host for a moment, which should be idle.
std::optional<Ailment> other_work();

}  // namespace lockstep
