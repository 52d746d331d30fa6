#pragma once

// What the CUDA runtime makes of a Kokkos kernel. This goes through Kokkos's inner functions, whose
// parameters change within its versions, so the overloads below take whichever form compiles.

#include <stdexcept>
#include <string>

#include "common/launch.hpp"

namespace Kokkos::Impl {
// Names for the calls below to start from, in a Kokkos that has neither function.
template <class Never>
void configure_shmem_preference(typename Never::never);
template <class Never>
void modify_launch_configuration_if_desired_occupancy_is_specified(typename Never::never);
}  // namespace Kokkos::Impl

namespace lockstep::kernels::cuda {

namespace impl = Kokkos::Impl;

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// One launch, for which Kokkos is to set a cache preference and choose the dynamic shared memory.
template <class Functor, class Policy>
struct Launch {
  using Bounds = typename Policy::launch_bounds;
  using Driver = impl::ParallelFor<Functor, Policy>;

  const Policy& policy;
  int occupancy;  ///< The desired one; 0 for none.
  decltype(impl::CudaParallelLaunch<Driver, Bounds>::get_kernel_func()) kernel =
      impl::CudaParallelLaunch<Driver, Bounds>::get_kernel_func();
  cudaDeviceProp gpu = policy.space().cuda_device_prop();
  cudaFuncAttributes function{};
  int block_size = 0;
  int shared_bytes = 0;

  double resident_share() const {
    int blocks = 0;
    require(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block_size, shared_bytes));
    const double threads = blocks * ((block_size + gpu.warpSize - 1) / gpu.warpSize * gpu.warpSize);
    return threads / gpu.maxThreadsPerMultiProcessor;
  }
};

#define LOCKSTEP_CONFIGURE(...)                                                            \
  template <class L>                                                                       \
  auto configure(L& l, int /*preferred*/)                                                  \
      ->decltype(impl::configure_shmem_preference<typename L::Driver, typename L::Bounds>( \
                     __VA_ARGS__, l.block_size, l.shared_bytes, l.occupancy),              \
                 true) {                                                                   \
    if (l.occupancy > 0) {                                                                 \
      impl::configure_shmem_preference<typename L::Driver, typename L::Bounds>(            \
          __VA_ARGS__, l.block_size, l.shared_bytes, l.occupancy);                         \
    }                                                                                      \
    return true;                                                                           \
  }
LOCKSTEP_CONFIGURE(l.kernel, l.gpu)                                            // 4.0 to 4.2
LOCKSTEP_CONFIGURE(l.policy.space().cuda_device(), l.kernel, l.gpu)            // 4.3 to 4.6
LOCKSTEP_CONFIGURE(l.policy.space().impl_internal_space_instance(), l.kernel)  // From 4.7
#undef LOCKSTEP_CONFIGURE

/// Kokkos 3 prefers the L1 cache for every kernel, and throws if its table lacks the GPU.
template <class L>
auto configure(L& l, int /*preferred*/)
    -> decltype(impl::modify_launch_configuration_if_desired_occupancy_is_specified(
                    l.policy, l.gpu, l.function, dim3(), l.shared_bytes, std::declval<bool&>()),
                true) {
  bool prefers_shared = false;
  try {
    impl::modify_launch_configuration_if_desired_occupancy_is_specified(
        l.policy, l.gpu, l.function, dim3(1, l.block_size, 1), l.shared_bytes, prefers_shared);
  } catch (const std::exception&) {
    throw Skip("the occupancy table of Kokkos " + kokkos_version() + " lacks this GPU");
  }
  require(cudaFuncSetCacheConfig(l.kernel, cudaFuncCachePreferL1));
  return true;
}

/// A Kokkos that does it in none of those ways.
template <class L>
bool configure(L& /*launch*/, long /*last*/) {
  return false;
}

/// "occupancy" is what the compiled code allows, and "occupancy_at_launch" what is left of that.
template <class Functor, class Policy>
Attributes ask_runtime(const Policy& policy, int desired_occupancy) {
  Launch<Functor, Policy> launch{policy, desired_occupancy};
  require(cudaFuncGetAttributes(&launch.function, launch.kernel));
  launch.block_size = impl::cuda_get_opt_block_size<Functor, typename Policy::launch_bounds>(
      policy.space().impl_internal_space_instance(), launch.function, Functor{}, 1, 0, 0);
  if (launch.block_size == 0)
    throw Skip("Kokkos finds no block size within these bounds on this GPU");

  static const double compiled = launch.resident_share();  // Before any cache preference is set.
  Attributes attributes = {{"registers", std::to_string(launch.function.numRegs)},
                           {"block_size", std::to_string(launch.block_size)},
                           {"occupancy", std::to_string(compiled)}};
  if (configure(launch, 0))
    attributes["occupancy_at_launch"] = std::to_string(launch.resident_share());
  return attributes;
}

}  // namespace lockstep::kernels::cuda
