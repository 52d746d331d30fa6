#pragma once

#include <optional>
#include <set>
#include <string>

#include "build/checkout.hpp"
#include "build/recipe.hpp"
#include "build/sandbox.hpp"
#include "build/tree_map.hpp"

namespace lockstep {

/// This says where a sandbox has its counterpart of each part of the user's tree. The checkout lies
/// two folders deep, so that a relative path which leaves the repository stays in the sandbox.
class PrivateTree {
 public:
  /// `users_build` is the user's CMake build folder, and is empty if there is none.
  PrivateTree(fs::path checkout, fs::path users_root, fs::path users_build);

  /// Checks a commit out in the sandbox, and links the user's `neighbours` beside it.
  static PrivateTree make(const BuildSandbox& sandbox, const Repository& repository,
                          const std::string& commit, Submodules submodules,
                          const fs::path& users_build, const std::set<fs::path>& neighbours);

  const fs::path& checkout() const { return checkout_; }
  fs::path sandbox() const { return checkout_.parent_path().parent_path().parent_path(); }

  /// It is where the user's is if that can be, so that relative paths lead to the same things.
  fs::path build_folder() const { return mirror_of(users_build_).value_or(sandbox() / "build"); }

  /// Gives the place of a path that lies in the user's repository, or up to two levels above it.
  std::optional<fs::path> mirror_of(const fs::path& real) const;

  /// Leads from the user's repository and build folder to this tree's.
  TreeMap map() const;

 private:
  fs::path checkout_;
  fs::path users_root_;
  fs::path users_build_;
};

/// Gives the folders and files near the repository that the build of today's program reads, as
/// through add_subdirectory(../common). No commit has them, so both sides share them.
std::set<fs::path> neighbours_of(const ProjectTree& project);

}  // namespace lockstep
