#include <iostream>
#include <lockstep/gpu.hpp>
#include <lockstep/worker.hpp>
#include <optional>

#include "common/build_config.hpp"
#include "common/kokkos.hpp"
#include "common/world.hpp"

int main(int argc, char** argv) {
  using namespace lockstep::kernels;
  const world::Scope mpi(argc, argv);
  try {
    const lockstep::GpuAwareness& mpi_buffers = world::gpu_awareness();
    if (!device_is_host) {
      lockstep::note("mpi.gpu_aware", (mpi_buffers.aware ? "yes: " : "no: ") + mpi_buffers.reason);
    }
  } catch (const std::invalid_argument& mistake) {
    std::cerr << mistake.what() << '\n';
    return 2;
  }

  std::optional<Kokkos::ScopeGuard> kokkos;  // Without its GPU, it would abort.
  if (!device_is_cuda || lockstep::choose_gpu(world::rank_on_node())) kokkos.emplace(argc, argv);
  lockstep::note("kokkos.version", kokkos_version());
  lockstep::note("kokkos.options", LOCKSTEP_KOKKOS_OPTIONS);
  lockstep::note("kokkos.source", LOCKSTEP_KOKKOS_SOURCE);  // Commits share a version number.
  lockstep::WorkerOptions options{world::ranks(), Device::name()};
  options.min_time = 0.05;  // There are hundreds of cases, and each repeats a few steps.
  return lockstep::worker_main(argc, argv, options);
}
