#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// How a build linked an executable or a library.
struct LinkCommand {
  fs::path directory;              ///< Where it runs.
  std::vector<std::string> words;  ///< With the response files' words in their place.
};

/// The CMake build folder that may have made `file`: one above it, or one beside it whose project
/// puts its programs in the source tree.
std::optional<fs::path> build_folder_for(const fs::path& file);

/// From the files that CMake wrote for Make or Ninja. Nothing if they have no link of `file`.
std::optional<LinkCommand> find_link_command(const fs::path& file);

}  // namespace lockstep
