#pragma once

#include "build/checkout_lease.hpp"
#include "build/file_trace.hpp"
#include "build/rebuild.hpp"
#include "build/recipe.hpp"
#include "side/separation.hpp"
#include "side/side.hpp"

namespace lockstep {

/// This is another commit, checked out and built, in which a side runs as today's does in the
/// user's tree.
class CommitTree {
 public:
  /// Takes the build from the cache, or makes it. Throws a BuildError if it can do neither.
  CommitTree(ProjectTree today, BuildRequest request, const BuildPolicy& policy);

  const Repository& repository() const { return today_.repository.value(); }
  const ProjectTree& today() const { return today_; }
  const BuildRequest& request() const { return request_; }
  const Build& build() const { return build_; }
  const fs::path& checkout() const { return tree_.checkout(); }

  /// Where its worker is, or would be if the commit had one.
  fs::path worker() const;

  /// It is empty if a command of the user's has built the commit.
  fs::path build_folder() const;

  /// Gives today's launch this tree's worker and folder, and leads its paths into this tree.
  LaunchSpec counterpart_of(LaunchSpec launch) const;

  /// Says whether today's side uses something of its build folder that a build of all targets may
  /// add.
  bool lacks_build_output(const UsedFiles& today) const;

  /// Copies in the inputs of today's side that no commit has, and makes the folders that it writes
  /// to. They are removed with this object.
  void copy_inputs(const UsedFiles& today);

  /// Names the user's own file in place of each such copy.
  UsedFiles with_originals(UsedFiles used) const;

  /// Describes what this tree's side must leave alone. Today's side has used `used_today`, and
  /// `recorded` has the digests that shared inputs must have, by their names as project files.
  OtherTree todays_tree(const UsedFiles& used_today, const Properties& recorded) const;

  /// Gives what its build has read and written outside its own folder.
  UsedFiles files_of_build() const;

  /// Says what it was built from, beyond its commit.
  Properties dependencies() const;

  /// Gives an entry of its CMakeCache.txt.
  std::string option(const std::string& name) const;

  /// Forgets the build, so that the next run makes it anew.
  void forget() const { forget_build(job_); }

 private:
  /// The key is where the copy goes.
  std::map<fs::path, fs::path> inputs_to_copy(const UsedFiles& today) const;

  ProjectTree today_;
  BuildRequest request_;
  BuildJob job_;
  Build build_;
  PrivateTree tree_;
  TreeMap map_;
  std::set<fs::path> tracked_today_;
  std::optional<CheckoutLease> lease_;
  std::map<fs::path, fs::path> originals_;  ///< These are the user's inputs, by their copies.
};

}  // namespace lockstep
