#pragma once

#include <functional>
#include <lockstep/worker.hpp>
#include <string>

namespace lockstep::worker {

/// Says whether the program has Kokkos, which this library does not link.
bool has_kokkos();

/// Kokkos::fence, while the program's Kokkos is running.
void fence_kokkos();

/// This says how a clock waits for this program's device.
struct DeviceWait {
  std::function<void()> wait;  ///< It is empty if all its work is done by the time a call returns.
  std::string obstacle;        ///< This says why a device that it has cannot be waited for.
};

DeviceWait device_wait_for(const WorkerOptions& options);

}  // namespace lockstep::worker
