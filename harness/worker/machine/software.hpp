#pragma once

#include <string_view>

#include "base/properties.hpp"

namespace lockstep {

/// The system, the libraries and modules loaded, and the settings that bear on speed. It holds
/// no secrets, and nothing that changes from one launch to the next.
Properties probe_software();

/// The path of a library of this process whose name starts so; empty if there is none.
std::string loaded_library(std::string_view start_of_name);

/// The path of each shared library in this process, by the name that it was asked for.
Properties loaded_library_paths();

/// Whether an environment variable belongs in the fingerprint.
bool is_performance_setting(std::string_view name);

inline bool is_search_path(std::string_view name) {
  return name.ends_with("PATH");
}

}  // namespace lockstep
