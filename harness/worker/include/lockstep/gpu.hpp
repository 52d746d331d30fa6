#pragma once

#include <optional>
#include <string>

namespace lockstep {

/// Gives each rank of a node its own NVIDIA GPU, in turn if they are too few, and returns its
/// number. Call it before Kokkos::initialize, which then takes that GPU unless the user has told it
/// which to take. Without Kokkos, pass the number to cudaSetDevice.
///
/// Nothing if there is no GPU. Then skip Kokkos::initialize, which would abort, and go on to
/// worker_main, which says so and ends with 77.
std::optional<int> choose_gpu(int rank_on_node = 0);

/// A function of the CUDA driver, which is loaded at run time; null if there is none.
void* cuda_driver_function(const char* name);

struct GpuAwareness {
  bool aware = false;
  std::string reason;
};

/// Whether this process's MPI takes buffers on the device of a Kokkos back end, such as "Cuda".
/// Call it after MPI_Init. LOCKSTEP_GPU_AWARE_MPI=1 or 0 overrides the answer; anything else there
/// throws. `library_version` comes from mpi_library in <lockstep/mpi.hpp>.
GpuAwareness mpi_gpu_awareness(const std::string& backend, const std::string& library_version);

}  // namespace lockstep
