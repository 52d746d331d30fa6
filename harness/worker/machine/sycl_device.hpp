#pragma once

#include "worker/include/lockstep/sycl_runtime.hpp"
#include "worker/machine/device.hpp"

namespace lockstep {

/// Intel's GPUs, and whatever else SYCL runs on.
Device& sycl_device();

/// SYCL has no C interface, so the program itself has to hand its runtime in. Without that, the
/// device has no name, and cannot be waited for.
void give_sycl_runtime(SyclRuntime runtime);

}  // namespace lockstep
