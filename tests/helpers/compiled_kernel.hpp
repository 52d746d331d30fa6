#pragma once

#include <algorithm>
#include <string>

#include "gpu/cuda_kernels.hpp"

namespace lockstep::test {

/// The symbol of a kernel that Kokkos launches.
inline std::string launched(const std::string& driver, const std::string& bounds = "") {
  return "void Kokkos::Impl::cuda_parallel_launch_local_memory<Kokkos::Impl::" + driver + bounds +
         " >(Kokkos::Impl::" + driver + ")";
}

/// As on sm_90: 64 warps, 32 blocks, and 16,384 registers for each of four schedulers.
inline capture::CompiledKernel compiled(int registers, const std::string& pattern = "For",
                                        const std::string& asked = "", LaunchBounds bounds = {}) {
  capture::CompiledKernel kernel;
  kernel.symbol =
      launched("Parallel" + pattern + "<F, Kokkos::RangePolicy<" + asked + ">, Kokkos::Cuda>",
               ", " + std::to_string(bounds.threads) + "u, " + std::to_string(bounds.blocks) + "u");
  kernel.arch = "sm_90";
  kernel.registers = registers;
  kernel.max_threads = bounds.threads;
  kernel.min_blocks = bounds.blocks;
  kernel.threads_per_multiprocessor = 2048;
  kernel.max_blocks = 32;
  const int warps = std::min(64, 4 * (16384 / ((registers + 7) / 8 * 256)));
  for (int each = 1; each <= 32; ++each)
    kernel.residency.push_back({std::min(32, warps / each), ""});
  return kernel;
}

inline KernelResources described(const capture::CompiledKernel& kernel,
                                 int kokkos_version = 40701) {
  capture::CaptureRecord record;
  record.kokkos_version = kokkos_version;
  record.kernels = {kernel};
  return resources::cuda_kernels({record}).kernels.at(0);
}

}  // namespace lockstep::test
