#include "worker/machine/device.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "worker/machine/cuda_device.hpp"
#include "worker/machine/hip_device.hpp"
#include "worker/machine/sycl_device.hpp"

namespace lockstep {

const std::vector<Device*>& devices() {
  static const std::vector<Device*> all = {&cuda_device(), &hip_device(), &sycl_device()};
  return all;
}

Device* device_for_backend(const std::string& backend) {
  for (Device* device : devices()) {
    if (device->names().backend == backend) return device;
  }
  return nullptr;
}

Device& device_of(const std::string& vendor) {
  for (Device* device : devices()) {
    if (device->names().vendor == vendor) return *device;
  }
  throw Error(ExitCode::usage, "this Lockstep does not know the GPUs of " + vendor,
              "Use the release that the worker was built with.");
}

bool is_beneath_mpi(const std::string& library_name) {
  constexpr std::array starts = {
      "libmpi", "libmca_",   "mca_",   "libucc",   "libucm",   "libucp",  "libucs.", "libuct",
      "libucx", "libfabric", "libpsm", "libhcoll", "libsharp", "libnccl", "librccl", "libcudart."};
  return std::ranges::any_of(starts,
                             [&](const char* start) { return library_name.starts_with(start); });
}

bool is_gpu_driver(const std::string& library_name) {
  return std::ranges::any_of(devices(), [&](const Device* device) {
    return std::ranges::any_of(device->names().driver_libraries, [&](const std::string& start) {
      return library_name.starts_with(start);
    });
  });
}

}  // namespace lockstep
