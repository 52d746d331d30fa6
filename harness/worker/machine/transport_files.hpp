#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

inline constexpr const char* transport_files_fact = "mpi.files";

/// Where Open MPI and UCX look for settings, given the paths of their libraries.
std::vector<fs::path> transport_files(const fs::path& mpi_library, const fs::path& ucx_library);

/// "btl = ^ofi; pml = ob1", less secrets. Where the files are does not show, as homes differ.
std::string settings_in(const std::vector<fs::path>& files);

}  // namespace lockstep
