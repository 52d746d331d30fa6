#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "build/cmake_files.hpp"

namespace lockstep::init {

/// Gives the one CMake build folder in or just below the current one. Throws if there are none, or
/// several.
fs::path find_build_folder();

/// Asks CMake, which configures the folder again for that. Other people's code, as FetchContent
/// brings it, is left out.
std::vector<CMakeProgram> benchmark_targets(const fs::path& build);

/// Configures `folder` as the worker's own build folder is, but for Release.
void configure_release(const fs::path& worker, const fs::path& folder);

void build_targets(const fs::path& build, const std::vector<std::string>& targets);

/// Builds the targets as the gates will have them, with no change to the project's files.
void link_to_lockstep(const fs::path& build, const std::vector<std::string>& targets);

/// Builds them as the project itself has them again.
void unlink_from_lockstep(const fs::path& build, const std::vector<std::string>& targets);

/// Gives the options that the user configured the worker's folder with, as far as they would hold
/// on another machine.
Properties chosen_options(const fs::path& worker);

}  // namespace lockstep::init
