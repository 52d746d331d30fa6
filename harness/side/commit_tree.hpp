#pragma once

#include "build/checkout_lease.hpp"
#include "build/file_trace.hpp"
#include "build/rebuild.hpp"
#include "build/recipe.hpp"
#include "side/probe.hpp"

namespace lockstep {

/// Another commit, checked out and built, in which a side runs as today's does in the user's tree.
class CommitTree {
 public:
  /// Takes the build from the cache, or makes it. Throws if it can do neither.
  CommitTree(ProjectTree today, BuildRequest order, const BuildPolicy& policy);

  const Repository& repository() const { return today_.repository.value(); }
  const BuildRequest& order() const { return order_; }

  /// Where its worker is, or would be if the commit had one.
  fs::path worker() const;

  /// It is empty if a command of the user's has built the commit.
  fs::path build_folder() const;

  /// `like`, with this tree's worker and folder, and with each path into today's tree led into it.
  LaunchSpec side_like(LaunchSpec like) const;

  /// Whether today's side uses something of its build folder that a build of all targets may add.
  bool lacks_build_output(const UsedFiles& today) const;

  /// Copies in the inputs of today's side that no commit has, and makes the folders that it writes
  /// to. They are removed with this object.
  void copy_inputs(const UsedFiles& today);

  /// Names the user's own file in place of each such copy.
  UsedFiles with_originals(UsedFiles used) const;

  /// A file that the side used, and that is today's where this commit has, or would have, its own.
  /// `recorded` has the digests that shared inputs must have, by their names as project files.
  std::optional<fs::path> todays_file_among(const UsedFiles& used,
                                            const Properties& recorded) const;

  bool holds_any_of(const UsedFiles& used) const;

  /// What it was built from, beyond its commit.
  Properties dependencies() const;

  /// An entry of its CMakeCache.txt.
  std::string option(const std::string& name) const;

  /// So that the next run builds it anew.
  void forget() const { forget_build(job_); }

 private:
  /// The key is where the copy goes.
  std::map<fs::path, fs::path> inputs_to_copy(const UsedFiles& today) const;

  ProjectTree today_;
  BuildRequest order_;
  BuildJob job_;
  Build build_;
  TreeMap map_;
  std::set<fs::path> tracked_today_;
  std::optional<CheckoutLease> lease_;
  std::map<fs::path, fs::path> originals_;  ///< The user's inputs, by their copies.
};

}  // namespace lockstep
