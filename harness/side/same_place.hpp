#pragma once

#include <string>
#include <vector>

#include "base/process/interrupt.hpp"

namespace lockstep {

/// The launcher, with a flag that puts all its launches on the same nodes and cores, if it needs
/// one. The first call for a launcher starts a job of no work with it, to see where that goes.
std::vector<std::string> in_same_place(const std::vector<std::string>& launcher, Seconds timeout);

}  // namespace lockstep
