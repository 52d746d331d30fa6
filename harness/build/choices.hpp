#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build/private_tree.hpp"

namespace lockstep {

/// This says what the user has told CMake. The project has put the rest into its cache: defaults,
/// forced values, what it found, and what a toolchain file says. Another commit must get its own of
/// those.
///
/// Values and paths may hold {checkout}.
struct Choices {
  std::string preset{};
  std::vector<std::string> initial_caches{};  ///< These were given with -C.
  Properties options{};
  Environment flags{};  ///< CXXFLAGS and its like, which CMake joins to a toolchain file's flags.

  /// The preset and the initial caches give these values today. They serve a commit without the
  /// preset.
  Properties provided{};

  /// All the configure commands are known. Otherwise an option at its default may be a choice too.
  bool is_complete = false;
};

/// Configures a project in a private tree. `source` is relative to the checkout. Throws
/// BuildFailed.
void configure(BuildSandbox& sandbox, const PrivateTree& tree, const fs::path& users_root,
               const fs::path& source, const Choices& choices);

/// Gives the choices as they would be typed, less any secret.
std::string describe(const Choices& choices, const std::optional<Repository>& repository);

/// Reads the commands that have configured a build folder, as far as find_package(Lockstep) has
/// seen them.
Choices noted_choices(const CMakeCache& cache, const fs::path& root);

std::vector<std::string> preset_names(const fs::path& source);

/// Gives the cache variables that a preset sets, or nothing if the project has no such preset.
/// A variable of its environment is named as in CMake: ENV{NAME}.
std::optional<Properties> preset_variables(const fs::path& source, const std::string& preset);

/// Compares two values of a cache entry as CMake and the compiler would.
bool is_same_choice(const std::string& name, const std::string& first, const std::string& second);

/// Says whether a name is that of a commit, a date or the like, which differs between any two
/// builds.
bool is_version_stamp(const std::string& name);

}  // namespace lockstep
