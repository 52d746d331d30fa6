#pragma once

#include <stdexcept>
#include <string>

#include "common/launch.hpp"

namespace lockstep::kernels {

/// Throws Skip if this Kokkos or this GPU cannot do what `config` asks for.
void require_possible(const LaunchConfig& config);

#ifdef KOKKOS_ENABLE_CUDA

/// Asks Kokkos for the block size that it will use, and the CUDA runtime for the rest.
template <class Functor, class Policy>
Attributes ask_runtime(const Policy& policy) {
  using Bounds = typename Policy::launch_bounds;
  using Launch =
      Kokkos::Impl::CudaParallelLaunch<Kokkos::Impl::ParallelFor<Functor, Policy>, Bounds>;
  const auto require = [](cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  cudaFuncAttributes function{};
  require(cudaFuncGetAttributes(&function, Launch::get_kernel_func()));
  const int block_size = Kokkos::Impl::cuda_get_opt_block_size<Functor, Bounds>(
      policy.space().impl_internal_space_instance(), function, Functor{}, 1, 0, 0);
  if (block_size == 0) throw Skip("Kokkos finds no block size within these bounds on this GPU");

  int blocks = 0;
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, Launch::get_kernel_func(),
                                                        block_size, 0));
  const cudaDeviceProp& gpu = policy.space().cuda_device_prop();
  const double threads = blocks * ((block_size + gpu.warpSize - 1) / gpu.warpSize * gpu.warpSize);
  return {{"registers", std::to_string(function.numRegs)},
          {"block_size", std::to_string(block_size)},
          {"occupancy", std::to_string(threads / gpu.maxThreadsPerMultiProcessor)}};
}

#endif

/// The attributes that tie a case to its main kernel, whose functor is called `name`. Throws Skip
/// if that cannot be launched under `config`. Call it before the kernel's first launch.
template <class Functor>
Attributes describe_launch([[maybe_unused]] const std::string& name, const LaunchConfig& config) {
  require_possible(config);
  Attributes attributes;
#ifdef KOKKOS_ENABLE_CUDA
  with_policy(CompiledBounds(), config, 1, [&](const auto& policy) {
    // Only once, since a launch leaves a cache preference behind that changes the answer.
    static const Attributes answer = ask_runtime<Functor>(policy);
    attributes = answer;
  });
  attributes["kernel"] =
      name +
      (config.max_threads > 0 ? "/" + to_string({config.max_threads, config.min_blocks, 0}) : "") +
      (config.occupancy > 0 ? "/occupancy" : "");
#endif
  return attributes;
}

}  // namespace lockstep::kernels
