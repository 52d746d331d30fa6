#pragma once

#include <optional>
#include <string>
#include <vector>

#include "process/process.hpp"

namespace lockstep {

/// A user's git repository. Nothing here changes its working tree, index or refs.
class Repository {
 public:
  /// The repository that holds the first of these paths that is in one.
  static std::optional<Repository> holding(const std::vector<fs::path>& paths);

  const fs::path& root() const { return root_; }

  /// The full hash of the commit that `ref` names, if it is here.
  std::optional<std::string> find_commit(const std::string& ref) const;

  /// The same, or an Error with the command that fetches it.
  std::string require_commit(const std::string& ref) const;

  /// Whether tracked files outside `ignored` differ from HEAD.
  bool is_dirty(const fs::path& ignored) const;

  /// Makes a private checkout, with its submodules.
  void check_out(const std::string& commit, const fs::path& destination) const;

 private:
  explicit Repository(fs::path root) : root_(std::move(root)) {}

  fs::path root_;
};

/// What a git hook or `git bisect run` sets. They would point a private checkout at the user's
/// index.
std::vector<std::string> git_context_variables();

}  // namespace lockstep
