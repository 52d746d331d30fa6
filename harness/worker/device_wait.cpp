#include "worker/device_wait.hpp"

#include <algorithm>
#include <array>

#include "worker/gpu.hpp"
#include "worker/kokkos_fence.hpp"

namespace lockstep::worker {

DeviceWait device_wait_for(const WorkerOptions& options) {
  constexpr std::array asynchronous = {"Cuda", "HIP", "SYCL", "OpenACC", "OpenMPTarget", "HPX"};
  const bool runs_ahead = std::ranges::count(asynchronous, options.backend) > 0;
  Device* device = needed_device(options);
  if (options.synchronize) return {options.synchronize, ""};
  if (device == nullptr && !runs_ahead) return {};

  const bool by_kokkos = runs_ahead && has_kokkos();
  const bool by_driver = device != nullptr && device->can_synchronize();
  if (!by_kokkos && !by_driver) {
    return {{},
            "its " + (device == nullptr ? options.backend : device->names().code) +
                " work cannot be waited for, so only the launches would be timed\n"
                "Link Lockstep::kokkos_main, or set WorkerOptions::synchronize. If that code is "
                "never run, set LOCKSTEP_NEEDS_GPU=0."};
  }
  // The driver knows work that is not Kokkos's, and Kokkos knows all the GPUs that it uses.
  return {[=] {
            if (by_driver) device->synchronize();
            if (by_kokkos) fence_kokkos();
          },
          ""};
}

}  // namespace lockstep::worker
