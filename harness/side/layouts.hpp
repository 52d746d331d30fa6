#pragma once

#include <string>
#include <vector>

#include "side/probe.hpp"

namespace lockstep {

/// The side's layouts, linked if need be while no run on this host measures.
Layouts layouts_for(const LaunchSpec& side);

/// Gives each worker its layouts, if they start. Returns what a report must say of those that
/// have none.
Notes lay_out(std::vector<Side>& sides);

}  // namespace lockstep
