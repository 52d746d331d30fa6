#pragma once

#include "build/rebuild.hpp"
#include "build/recipe.hpp"
#include "measure/file_trace.hpp"
#include "measure/probe.hpp"

namespace lockstep {

/// Another commit, checked out and built, in which a side runs as today's does in the user's tree.
class CommitTree {
 public:
  /// Takes the build from the cache, or makes it. Throws if it can do neither.
  CommitTree(Origin today, BuildOrder order, const BuildPolicy& policy);

  /// `like`, with this tree's worker and folder, and with each path into today's tree led into it.
  Side side_like(Side like) const;

  /// Whether today's side uses something of its build folder that a build of all targets may add.
  bool lacks_build_output(const UsedFiles& today) const;

  /// Links in the inputs of today's side that no commit has, and makes the folders that it writes
  /// to.
  void share_inputs(const UsedFiles& today) const;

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
  fs::path worker() const;

  Origin today_;
  BuildOrder order_;
  BuildJob job_;
  Build build_;
  TreeMap map_;
  std::set<fs::path> tracked_today_;
};

}  // namespace lockstep
