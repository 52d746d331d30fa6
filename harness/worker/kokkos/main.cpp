// This is the main function of Lockstep::kokkos_main. It is compiled with the worker, and so
// against the worker's own Kokkos and MPI.
//
//   LOCKSTEP_WITH_MPI   1 or 0; by default, whether there is an <mpi.h>
//   LOCKSTEP_MIN_TIME   WorkerOptions::min_time

#include <Kokkos_Core.hpp>
#include <cstdint>  // First: Kokkos 3 relies on it without including it.
#include <iostream>
#include <lockstep/gpu.hpp>
#include <lockstep/worker.hpp>
#include <optional>
#include <string>

#ifndef LOCKSTEP_WITH_MPI
#if __has_include(<mpi.h>)
#define LOCKSTEP_WITH_MPI 1
#else
#define LOCKSTEP_WITH_MPI 0
#endif
#endif

#if LOCKSTEP_WITH_MPI
#include <lockstep/mpi.hpp>
#endif
#ifdef KOKKOS_ENABLE_SYCL
#include "sycl.hpp"
#endif

namespace {

using ExecutionSpace = Kokkos::DefaultExecutionSpace;

void note_build() {
  lockstep::note_kokkos(KOKKOS_VERSION);
#if defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
  lockstep::note("compiler.device", __VERSION__);  // CMake may know only the host's.
#endif
}

int run_worker(int argc, char** argv, const lockstep::Ranks& ranks, bool has_device) {
  std::optional<Kokkos::ScopeGuard> kokkos;  // Without its device, it would abort.
  if (has_device) kokkos.emplace(argc, argv);
  note_build();
  lockstep::WorkerOptions options{ranks, ExecutionSpace::name()};
#ifdef LOCKSTEP_MIN_TIME
  options.min_time = LOCKSTEP_MIN_TIME;
#endif
  return lockstep::worker_main(argc, argv, options);
}

#if LOCKSTEP_WITH_MPI

/// It gives false if the user's setting for it makes no sense.
bool note_gpu_awareness() {
  try {
    const auto [aware, reason] = lockstep::mpi_gpu_awareness(
        ExecutionSpace::name(), lockstep::mpi_library(), lockstep::mpi_switch);
    if (!Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible) {
      lockstep::note("mpi.gpu_aware", (aware ? "yes: " : "no: ") + reason);
    }
    return true;
  } catch (const std::invalid_argument& mistake) {
    std::cerr << mistake.what() << '\n';
    return false;
  }
}

int run(int argc, char** argv) {
  // UCX and PSM2 pick the adapter that is near the GPU, so that comes before MPI_Init.
  const std::optional<int> told = lockstep::launchers_rank_on_node();
  std::optional<int> gpu;
  if (told || ExecutionSpace::name() == std::string("SYCL")) {
    // And Open MPI would load the system's OpenCL loader, in place of SYCL's own.
    gpu = lockstep::choose_gpu(ExecutionSpace::name(), told.value_or(0));
  }
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (const int rank = lockstep::mpi_rank_on_node(); rank != told) {
    gpu = lockstep::choose_gpu(ExecutionSpace::name(), rank);
  }
  const int code =
      note_gpu_awareness() ? run_worker(argc, argv, lockstep::mpi_ranks(), gpu.has_value()) : 2;
  MPI_Finalize();
  return code;
}

#else

int run(int argc, char** argv) {
  return run_worker(argc, argv, {}, lockstep::choose_gpu(ExecutionSpace::name(), 0).has_value());
}

#endif

}  // namespace

int main(int argc, char** argv) {
#ifdef KOKKOS_ENABLE_SYCL
  lockstep::use_sycl_runtime(lockstep::kokkos_sycl_runtime());
#endif
  return run(argc, argv);
}
