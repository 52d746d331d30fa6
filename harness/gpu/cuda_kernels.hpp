#pragma once

#include <vector>

#include "gpu/capture/record.hpp"
#include "model/resources.hpp"

namespace lockstep::resources {

/// One entry for each name and architecture. Where a kernel was compiled several times, the worst
/// copy stands for all.
Resources cuda_kernels(const std::vector<capture::CaptureRecord>& records);

}  // namespace lockstep::resources
