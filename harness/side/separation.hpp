#pragma once

#include <functional>
#include <set>
#include <string>

#include "build/tree_map.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// A side that runs on the other side's files measures as `same`, whatever has changed in them.
/// This describes the other side's tree, as far as it is known.
struct OtherTree {
  std::string owner{};  ///< Messages put this before a path, as in "today's ".
  TreeMap to_own{};     ///< It leads from the other side's files to this side's own.

  /// The other side's commit tracks these, or its build or its run has made them.
  std::set<fs::path> exclusive{};

  /// Says whether a file that has no counterpart is the other side's all the same.
  std::function<bool(const fs::path&)> claims{};

  /// Says whether writing a file would change the other side's tree.
  std::function<bool(const fs::path&)> is_protected{};

  fs::path own_folder{};  ///< If it is set, a command must use something in this folder.
  std::string next_step{};
};

enum class FileUse { build, run };

/// This is the one guard. It throws if a side has read one of the other side's files, unless it has
/// the same content under its own name, or if it has written into the other side's tree.
void require_separate(const LaunchSpec& side, const UsedFiles& used, const OtherTree& other,
                      FileUse use = FileUse::run);

/// Applies the guard to two workers that the user has built, if they are of two CMake builds.
void require_separate(const Side& first, const Side& second, const Selection& selection);

}  // namespace lockstep
