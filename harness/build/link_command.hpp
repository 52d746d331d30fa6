#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// This says how a build linked an executable or a library.
struct LinkCommand {
  fs::path directory;              ///< This says where it runs.
  std::vector<std::string> words;  ///< The words of response files are in their place.
  fs::path manifest{};  ///< Ninja has it from this file, of which each configuration has its own.
};

/// Gives the CMake build folder that may have made `file`: one above it, or one beside it whose
/// project puts its programs in the source tree.
std::optional<fs::path> build_folder_for(const fs::path& file);

/// Reads it from the files that CMake wrote for Make or Ninja. It gives nothing if they have no
/// link of `file`.
std::optional<LinkCommand> find_link_command(const fs::path& file);

/// Gives the flags with which a build compiles these objects, by their paths within its folder.
/// Flags that hold a path are left out, and so is one that a later copy of it overrides.
std::map<fs::path, std::vector<std::string>> compile_flags(const fs::path& build,
                                                           const fs::path& manifest,
                                                           const std::vector<fs::path>& objects);

/// Gives the last copy of each word, in order.
std::vector<std::string> distinct_words(const std::string& text);

}  // namespace lockstep
