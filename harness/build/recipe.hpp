#pragma once

#include <optional>
#include <string>

#include "build/cmake_files.hpp"
#include "build/git.hpp"
#include "model/baseline.hpp"

namespace lockstep {

/// A baseline is committed, so it holds the value of an option or a setting only where that is
/// surely no secret. For any other it holds a check of 16 bits, as in "(hidden 3fa2)", which tells
/// whether today's value is the same and is too short to find the value by. A token changes often,
/// and gets no check.

/// What is in the repository's files is public already.
std::string value_for_storing(const std::string& name, const std::string& value,
                              const std::optional<Repository>& repository);

bool is_withheld(const std::string& stored);

/// Says whether `value` may be the one that was withheld.
bool matches_withheld(const std::string& stored, const std::string& value);

/// Gives the text with the home folder as {home}.
std::string without_home(const std::string& value);

/// This is the user's word on how a checkout is built, for a project where CMake's cache does not
/// tell.
struct BuildFlags {
  std::string command;
  std::string worker;  ///< It is relative to the checkout.
};

/// This says where a worker comes from, and how to build its like from another commit.
struct ProjectTree {
  std::optional<Repository> repository;
  Recipe recipe;  ///< It is empty if that is unknown.
  /// This is the repository's root, or else the nearest thing to a project's folder, if any.
  fs::path root;
  fs::path build_folder;  ///< This is CMake's, and is empty if there is none.
  fs::path program{};     ///< This is today's worker, and is empty for a command.
};

/// Without hints, the recipe is read from the CMakeCache.txt above the worker. `fallback` is a
/// folder that may be in the repository, in case the worker is not. A command has no worker, and
/// comes from the repository that it is run in.
ProjectTree project_of_program(const fs::path& worker, const BuildFlags& hints,
                               const fs::path& fallback);

/// Gives the recipe as a baseline may hold it: no secret, and the home folder as {home}.
Recipe for_storing(const ProjectTree& project);

/// Fills in {checkout} and {home}.
std::string expand(const std::string& value, const fs::path& checkout);

/// Puts {checkout} in place of the repository's root.
std::string with_checkout(const std::string& value, const fs::path& root);

/// Gives a recipe's name for a program. That is its path within the build folder or, if the project
/// puts its programs elsewhere, from {checkout}.
std::string name_of_program(const fs::path& program, const fs::path& build, const fs::path& root);

}  // namespace lockstep
