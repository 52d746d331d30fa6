#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <lockstep/sycl_runtime.hpp>
#include <memory>
#include <vector>

namespace lockstep {

/// Counts the devices at the front of Kokkos's numbering that have one platform. Another platform
/// lists the same GPUs again, or the CPU.
inline int count_sycl_devices() {
  std::vector<sycl::device> devices;
  for (const sycl::device& device : sycl::device::get_devices()) {
#if defined(KOKKOS_ARCH_INTEL_GPU)
    if (!device.is_gpu() || device.get_backend() != sycl::backend::ext_oneapi_level_zero) continue;
#elif defined(KOKKOS_IMPL_ARCH_NVIDIA_GPU)
    if (device.get_backend() != sycl::backend::ext_oneapi_cuda) continue;
#elif defined(KOKKOS_ARCH_AMD_GPU)
    if (device.get_backend() != sycl::backend::ext_oneapi_hip) continue;
#endif
    if (!devices.empty() && device.get_platform() != devices.front().get_platform()) break;
    devices.push_back(device);
  }
  return static_cast<int>(devices.size());
}

inline SyclRuntime kokkos_sycl_runtime() {
  SyclRuntime runtime;
  runtime.count = count_sycl_devices;
  runtime.describe = [] {
    namespace info = sycl::info::device;
    const sycl::device device = Kokkos::DefaultExecutionSpace().sycl_queue().get_device();
    return SyclRuntime::Description{
        device.get_info<info::name>(),
        device.has(sycl::aspect::ext_intel_pci_address)
            ? device.get_info<sycl::ext::intel::info::device::pci_address>()
            : "",
        device.get_platform().get_info<sycl::info::platform::name>(),
        device.get_info<info::driver_version>(), device.get_info<info::global_mem_cache_size>()};
  };
  runtime.allocate = [](std::size_t bytes) -> std::function<void()> {
    sycl::queue queue = Kokkos::DefaultExecutionSpace().sycl_queue();
    const std::shared_ptr<void> memory(sycl::malloc_device(bytes, queue),
                                       [queue](void* address) { sycl::free(address, queue); });
    if (!memory) throw std::bad_alloc();
    return [=]() mutable { queue.memset(memory.get(), 0, bytes).wait_and_throw(); };
  };
  return runtime;
}

}  // namespace lockstep
