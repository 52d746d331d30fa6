#pragma once

#include <mpi.h>

#include <array>
#include <lockstep/worker.hpp>
#include <string>

namespace lockstep {

/// The ranks of MPI_COMM_WORLD, for WorkerOptions. Call it after MPI_Init. It also notes the MPI
/// library in the fingerprint. Being a header, it works with whichever MPI the worker has.
inline Ranks mpi_ranks() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  note("mpi", version.substr(0, version.find_first_of(",\n")));  // The rest names a build host.

  Ranks ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
  ranks.barrier = [] { MPI_Barrier(MPI_COMM_WORLD); };
  ranks.max = [](double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
  };
  return ranks;
}

}  // namespace lockstep
