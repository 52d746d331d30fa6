#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/fingerprint.hpp"

namespace lockstep {

/// Says where Open MPI and UCX look for settings, given the paths of their libraries.
std::vector<fs::path> transport_files(const fs::path& mpi_library, const fs::path& ucx_library);

/// Gives a text such as "btl = ^ofi; pml = ob1", less secrets. Where the files are does not show,
/// as homes differ.
std::string settings_in(const std::vector<fs::path>& files);

/// Gives the system, the libraries and modules loaded, and the settings that bear on speed. It
/// holds no secrets, and nothing that changes from one launch to the next.
Properties probe_software();

/// Gives the path of a library of this process whose name starts so, or nothing if there is none.
std::string loaded_library(std::string_view start_of_name);

/// Gives the path of each shared library in this process, by the name that it was asked for.
Properties loaded_library_paths();

/// Says whether an environment variable belongs in the fingerprint.
bool is_performance_setting(std::string_view name);

inline bool is_search_path(std::string_view name) {
  return name.ends_with("PATH");
}

}  // namespace lockstep
