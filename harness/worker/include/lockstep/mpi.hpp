#pragma once

#include <mpi.h>

#include <array>
#include <lockstep/worker.hpp>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// Gives a text such as "Open MPI v4.1.4".
inline std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string version = text.data();
  return version.substr(0, version.find_first_of(",\n"));  // The rest names a build host.
}

/// Gives this rank's place among those of its node, for choose_gpu. All ranks must call it.
inline int mpi_rank_on_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int rank = 0;
  MPI_Comm_rank(node, &rank);
  MPI_Comm_free(&node);
  return rank;
}

/// Gives the names of MPI's control variables.
inline std::vector<std::string> mpi_tunables() {
  std::vector<std::string> names;
  int provided = 0;
  int count = 0;
  if (MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return names;
  MPI_T_cvar_get_num(&count);
  for (int index = 0; index < count; ++index) {
    std::array<char, 256> name{};
    int length = name.size();
    int no_description = 0;
    int unused = 0;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_T_enum values = MPI_T_ENUM_NULL;
    if (MPI_T_cvar_get_info(index, name.data(), &length, &unused, &type, &values, nullptr,
                            &no_description, &unused, &unused) == MPI_SUCCESS) {
      names.emplace_back(name.data());
    }
  }
  MPI_T_finalize();
  return names;
}

/// Says whether one of those is on. It gives nothing if there is none of that name.
inline std::optional<bool> mpi_switch(const char* name) {
  int provided = 0;
  if (MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return std::nullopt;
  std::optional<bool> is_on;
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  if (MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
      MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) == MPI_SUCCESS) {
    long long value = 0;  // It is room for a bool or any integer.
    if (count == 1 && MPI_T_cvar_read(handle, &value) == MPI_SUCCESS) is_on = value != 0;
    MPI_T_cvar_handle_free(&handle);
  }
  MPI_T_finalize();
  return is_on;
}

/// Gives the ranks of MPI_COMM_WORLD, for WorkerOptions. Call it after MPI_Init. It also notes the
/// MPI library in the fingerprint. Being a header, it works with whichever MPI the worker has.
inline Ranks mpi_ranks() {
  note("mpi", mpi_library());
  Ranks ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
  ranks.barrier = [] { MPI_Barrier(MPI_COMM_WORLD); };
  ranks.max = [](double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
  };
  ranks.tunables = mpi_tunables;
  return ranks;
}

}  // namespace lockstep
