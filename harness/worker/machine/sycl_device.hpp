#pragma once

#include "worker/machine/device.hpp"

namespace lockstep {

/// Intel's GPUs, and whatever else SYCL runs on.
/// SYCL has no C interface, so the program has to call use_sycl_runtime. Without that, the device
/// has no name.
Device& sycl_device();

}  // namespace lockstep
