#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "build/git.hpp"
#include "side/side.hpp"

namespace lockstep::footprints {

/// Each side has its own build, sources and program. This gives paths names that hold for any side,
/// such as "{build}/mesh.dat".
class SideFolders {
 public:
  explicit SideFolders(const Side& side);

  const std::optional<Repository>& repository() const { return repository_; }
  const fs::path& build() const { return build_; }  ///< It is empty if it is not known.

  /// `path` is as the tracer has logged it.
  std::string name_of(const std::string& path) const;
  fs::path path_of(const std::string& name) const;

  /// Says whether a real path lies in one of the folders, so that another side may have its own.
  bool holds(const fs::path& path) const;

  /// Puts names in place of the folders that a build can compile into a program.
  std::string masked(std::string text) const;

 private:
  struct Folder {
    std::string name;
    std::string path;
    bool is_known_to_build;
  };

  fs::path build_;
  fs::path directory_;
  std::optional<Repository> repository_;
  std::vector<Folder> folders_;  ///< The longest path comes first.
};

}  // namespace lockstep::footprints
