#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"

/// Names for the content of what goes into a build.
namespace lockstep {

/// Gives every file in a project, less hidden folders, CMake build folders, the cache, and what a
/// run leaves behind: plans, logs, Lockstep's own JSON and, under git, untracked files that are no
/// code.
std::string digest_of_project(const fs::path& folder);

/// Gives a Kokkos source folder, less what `is_built_into_kokkos` leaves out.
std::string digest_of_kokkos_source(const fs::path& folder);

/// It gives false for Kokkos's tests, examples and documents, which many of its commits touch
/// alone.
bool is_built_into_kokkos(const fs::path& relative_path);

}  // namespace lockstep
