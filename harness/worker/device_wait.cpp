#include "worker/device_wait.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "worker/gpu.hpp"

// They are weak, so each is null in a program without it. Before 3.5, a fence had no name.
namespace Kokkos {
// NOLINTBEGIN(misc-use-internal-linkage)
[[gnu::weak]] bool is_initialized() noexcept;
[[gnu::weak]] void fence();
[[gnu::weak]] void fence(const std::string& name);
// NOLINTEND(misc-use-internal-linkage)
}  // namespace Kokkos

namespace lockstep::worker {
namespace {

void (*const unnamed_fence)() = Kokkos::fence;
void (*const named_fence)(const std::string&) = Kokkos::fence;

}  // namespace

bool has_kokkos() {
  return Kokkos::is_initialized != nullptr && (named_fence != nullptr || unnamed_fence != nullptr);
}

void fence_kokkos() {
  static const std::string name = "lockstep::wait";
  if (!Kokkos::is_initialized()) return;
  named_fence == nullptr ? unnamed_fence() : named_fence(name);
}

}  // namespace lockstep::worker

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
