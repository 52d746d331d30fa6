#pragma once

#include "worker/machine/device.hpp"
#include "worker/machine/shared_library.hpp"

namespace lockstep {

/// Gives NVIDIA's GPUs, through the driver API and NVML.
Device& cuda_device();

const SharedLibrary& cuda_driver();

}  // namespace lockstep
