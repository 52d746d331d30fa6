#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// This holds a build folder's CMakeCache.txt.
struct CMakeCache {
  struct Entry {
    std::string type;
    std::string value;
  };

  /// It has no entries if the folder has no such file.
  explicit CMakeCache(fs::path build_folder);

  /// The value is empty if there is no such entry.
  std::string value(const std::string& name) const {
    return entries.contains(name) ? entries.at(name).value : "";
  }

  /// Says whether a user could have set the entry, and whether it then bears on what is built.
  bool can_be_chosen(const std::string& name) const;

  fs::path folder;
  std::map<std::string, Entry> entries;
};

/// Gives the CMake build folder that a file is in, or would be in once it is built.
std::optional<fs::path> cmake_build_folder(const fs::path& file);

/// Gives an entry of the cache in that folder, or in the nearest one above it.
std::string cmake_cache_value(const fs::path& build_folder, const std::string& name);

/// This section reads what CMake says of the targets in a build folder.

/// This is an executable target.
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

/// Gives the names of all targets, which needs no such request.
std::set<std::string> target_names(const fs::path& build);

}  // namespace lockstep
