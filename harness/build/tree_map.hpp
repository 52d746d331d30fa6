#pragma once

#include <set>
#include <utility>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// Leads from the folders of the user's tree to their counterparts in another commit's.
class TreeMap {
 public:
  /// Both are real paths.
  void add(const fs::path& from, const fs::path& to) { folders_.emplace_back(from, to); }

  /// A program writes this file, so it is translated although only the user's tree has it yet.
  void add_output(const fs::path& real) { outputs_.insert(real); }

  /// It gives nothing for a path in none of the folders, or in the cache.
  std::optional<fs::path> counterpart(const fs::path& real) const;

  /// Turns each absolute path in a command or a setting, by whatever links it leads into the tree.
  /// One that only the user's tree has, such as a folder of installed libraries, stays.
  std::string translate(const std::string& text) const;

 private:
  std::optional<fs::path> translate_path(const fs::path& path) const;

  std::vector<std::pair<fs::path, fs::path>> folders_;
  std::set<fs::path> outputs_;
};

}  // namespace lockstep
