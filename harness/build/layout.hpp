#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// A worker linked again from the same objects, with its code and static data in other places.
struct Layout {
  fs::path executable;
  fs::path library_folder;  ///< Of its shared libraries that were linked again too; or empty.
};

/// Layout i has placement i % placements_a_cycle.
struct Layouts {
  std::vector<Layout> all;
  std::string obstacle{};  ///< Why there are none, such as "it is in no CMake build folder".
  fs::path mirrored{};  ///< Each has a copy of the way down to the worker from this folder, if any.
};

}  // namespace lockstep
