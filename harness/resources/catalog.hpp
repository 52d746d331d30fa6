#pragma once

#include <vector>

#include "capture/record.hpp"
#include "model/resources.hpp"

namespace lockstep::resources {

/// One entry for each name and architecture. Where a kernel was compiled several times, the worst
/// copy stands for all.
Resources catalog(const std::vector<capture::Record>& records);

}  // namespace lockstep::resources
