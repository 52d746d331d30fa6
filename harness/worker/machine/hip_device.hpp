#pragma once

#include "worker/machine/device.hpp"

namespace lockstep {

/// Gives AMD's GPUs, through the HIP runtime and ROCm SMI.
Device& hip_device();

}  // namespace lockstep
