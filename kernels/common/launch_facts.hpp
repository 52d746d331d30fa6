#pragma once

#include <string>

#include "common/launch.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "common/cuda_launch.hpp"
#endif

namespace lockstep::kernels {

/// Throws Skip if this Kokkos or this GPU cannot do what `config` asks for.
void require_possible(const LaunchConfig& config);

/// The attributes that tie a case to its main kernel, whose functor is called `name`. Throws Skip
/// if that cannot be launched under `config`. Call it before the kernel's first launch.
template <class Functor>
Attributes describe_launch(const std::string& name, const LaunchConfig& config) {
  require_possible(config);
  Attributes attributes;
#ifdef KOKKOS_ENABLE_CUDA
  with_policy(CompiledBounds(), config, 1, [&](const auto& policy) {
    attributes = cuda::ask_runtime<Functor>(policy, config.occupancy);
  });
#endif
  if (!device_takes_launch_bounds) return attributes;
  attributes["kernel"] =
      name +
      (config.max_threads > 0 ? "/" + to_string({config.max_threads, config.min_blocks, 0}) : "") +
      (config.occupancy > 0 ? "/occupancy" : "");
  return attributes;
}

}  // namespace lockstep::kernels
