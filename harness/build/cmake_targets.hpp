#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"

/// What CMake says of the targets in a build folder.
namespace lockstep {

/// An executable target.
struct CMakeProgram {
  std::string target;
  fs::path file;  ///< The path is relative to the build folder, unless it leads outside.
  bool is_benchmark = false;    ///< It is the project's own, and links Google Benchmark.
  bool is_optimised = false;    ///< Its sources are compiled with -O1 or more.
  std::string configuration{};  ///< It is empty unless the build folder has several.
};

/// Has CMake describe its targets from the next time that it configures the folder.
void ask_for_programs(const fs::path& build);

/// Reads that description. A target comes once for each configuration.
std::vector<CMakeProgram> programs_in(const fs::path& build);

/// The names of all targets, which needs no such request.
std::set<std::string> target_names(const fs::path& build);

}  // namespace lockstep
