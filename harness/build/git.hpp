#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/process/process.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// This is a user's git repository. Nothing here changes its working tree, index or refs.
class Repository {
 public:
  /// Gives the repository that holds the first of these paths that is in one.
  static std::optional<Repository> holding(const std::vector<fs::path>& paths);

  /// Gives the one that holds the current folder. Throws, naming what needs it, if there is none.
  static Repository here(const std::string& needed_by);

  /// Gives the repository that holds a folder or is that folder, or else a mirror of an address in
  /// the cache, which is brought up to date if building is allowed.
  static Repository at(const std::string& place, const BuildPolicy& policy);

  const fs::path& root() const { return root_; }

  /// Says where a mirror was fetched from, or gives the root of any other repository.
  std::string address() const { return address_.empty() ? root_.string() : address_; }

  /// Gives the full hash of the commit that `ref` names, if it is here.
  std::optional<std::string> find_commit(const std::string& ref) const;

  /// Does the same, or an Error with the command that fetches it.
  std::string require_commit(const std::string& ref) const;

  /// Gives the last commit that HEAD shares with any of `commits`. It gives nothing if this clone
  /// has none.
  std::optional<std::string> fork_point(const std::vector<std::string>& commits) const;

  /// Where `commit` has what is now at `path`, which may have been moved since. Both paths are
  /// relative to the root. It gives nothing if the commit has no such file.
  std::optional<fs::path> path_at(const std::string& commit, const fs::path& path) const;

  /// Says whether tracked files outside `ignored` differ from HEAD.
  bool is_dirty(const fs::path& ignored = {}) const;

  /// Gives the lines that a git command prints, which must be one that only reads. It gives nothing
  /// if it fails.
  std::optional<std::vector<std::string>> ask(const std::vector<std::string>& arguments) const;

  /// Gives their whole paths, those of submodules too.
  std::set<fs::path> tracked_files() const;

 private:
  explicit Repository(fs::path root);

  fs::path root_;
  std::string address_;
};

Outcome run_git(const fs::path& folder, const std::vector<std::string>& arguments,
                Environment environment = {});

/// Says what git says of the current folder, quoted. It may only distrust the folder's owner.
std::string why_no_repository();

/// Says whether `place` is such as https://host/path or user@host:path.
bool is_address(const std::string& place);

/// Says what a git hook or `git bisect run` sets. They would point a private checkout at the user's
/// index.
std::vector<std::string> git_context_variables();

}  // namespace lockstep
