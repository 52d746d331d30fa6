#pragma once

#include <optional>

#include "side/probe.hpp"

namespace lockstep {

/// Lists the cases of a Google Benchmark program that is not linked to Lockstep. Nothing if it is
/// no such program.
std::optional<Side> probe_unlinked(const LaunchSpec& side);

}  // namespace lockstep
