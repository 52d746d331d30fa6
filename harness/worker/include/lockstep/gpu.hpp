#pragma once

#include <optional>
#include <string>

namespace lockstep {

/// Gives each rank of a node its own GPU, in turn if they are too few, and returns its
/// number. It becomes the GPU of this thread, and Kokkos::initialize then takes it, unless the user
/// has told Kokkos which to take.
///
/// It gives nothing if there is no GPU. Then skip Kokkos::initialize, which would abort, and go on
/// to worker_main, which says so and ends with 77.
std::optional<int> choose_gpu(int rank_on_node = 0);

/// Does the same for a Kokkos back end, such as "HIP". One that runs on the host always gets 0.
std::optional<int> choose_gpu(const std::string& backend, int rank_on_node);

/// Gives a rank's place on its node as its launcher tells it, which is known before MPI_Init.
std::optional<int> launchers_rank_on_node();

/// Gives a function of the CUDA driver, which is loaded at run time, or null if there is none.
void* cuda_driver_function(const char* name);

struct GpuAwareness {
  bool aware = false;
  std::string reason;
};

/// Says whether this process's MPI takes buffers on the device of a Kokkos back end, such as
/// "Cuda". Call it after MPI_Init. LOCKSTEP_GPU_AWARE_MPI=1 or 0 overrides the answer; anything
/// else there throws. `library_version` comes from mpi_library in <lockstep/mpi.hpp>.
/// `switch_named` is mpi_switch from there.
GpuAwareness mpi_gpu_awareness(const std::string& backend, const std::string& library_version,
                               std::optional<bool> (*switch_named)(const char*) = nullptr);

}  // namespace lockstep
