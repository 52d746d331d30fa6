#pragma once

#include <set>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// One link, compilation or run of CMake, by real paths.
struct BuildAction {
  enum class Kind { configure, compile, link };
  Kind kind;
  fs::path output;
  std::set<fs::path> inputs;
};

/// Gives the steps that made a program and the libraries of its own build, from the files that
/// CMake, Make and Ninja keep. There are none if it is of no CMake build.
std::vector<BuildAction> actions_behind(const fs::path& program);

/// Gives the sources, headers and libraries that the steps took, and did not make.
std::set<fs::path> inputs_of(const std::vector<BuildAction>& actions);

/// Gives a file of the project in `root` that has changed since it was last built with, if there is
/// one.
std::optional<fs::path> changed_since_built(const std::vector<BuildAction>& actions,
                                            const fs::path& root);

}  // namespace lockstep
