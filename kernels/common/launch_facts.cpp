#include "common/launch_facts.hpp"

namespace lockstep::kernels {

void require_possible(const LaunchConfig& config) {
  if (config.occupancy > 0 && !device_is_cuda) {
    throw Skip("only Kokkos's CUDA back end acts on DesiredOccupancy");
  }
#ifdef KOKKOS_ENABLE_CUDA
  const cudaDeviceProp gpu = Device().cuda_device_prop();
  const auto require_at_most = [](unsigned wanted, int most, const std::string& what) {
    if (wanted <= static_cast<unsigned>(most)) return;
    throw Skip("this GPU takes " + std::to_string(most) + " " + what + ", not " +
               std::to_string(wanted));
  };
  require_at_most(config.max_threads, gpu.maxThreadsPerBlock, "threads a block");
  require_at_most(config.min_blocks, gpu.maxBlocksPerMultiProcessor, "blocks a multiprocessor");
  require_at_most(config.max_threads * config.min_blocks, gpu.maxThreadsPerMultiProcessor,
                  "threads a multiprocessor");
#endif
}

}  // namespace lockstep::kernels
