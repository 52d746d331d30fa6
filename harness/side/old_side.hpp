#pragma once

#include "build/recipe.hpp"
#include "model/selection.hpp"
#include "side/old_commit.hpp"
#include "side/probe.hpp"
#include "store/baseline_folder.hpp"

/// Where `check` gets the side to compare with. It is known by what it was built from and what it
/// loads: an Error says why no such side can be had, or why it would share a change with today's.
namespace lockstep {

/// What is wanted of the old side.
struct OldSideSpec {
  LaunchSpec like;           ///< Its launcher and today's settings, and the path of today's worker.
  Environment own_settings;  ///< Those that were given for the old side alone.
  BuildFlags hints;
  std::optional<StoredBaseline> baseline{};  ///< One of these two says which it is.
  CommitRequest against{};
};

struct OldSide {
  Side probed;
  std::string description;
  std::shared_ptr<CommitTree> tree{};  ///< A rebuilt side runs in this, for as long as it lives.
};

/// Gives a baseline's kept worker, if what it reads is as it was. Otherwise it builds the
/// baseline's commit in a tree of its own.
OldSide resolve_old_side(const OldSideSpec& spec, const Side& today, const Selection& selection);

/// These are the two steps for a commit. Between them, its rules can widen the selection.
OldCommit build_old_commit(const OldSideSpec& spec, const Fingerprint& today);
OldSide side_of_commit(const OldCommit& commit, const OldSideSpec& spec, const Side& today,
                       const Selection& selection);

/// Only makes sure that the cache has the side, and runs nothing. Returns its description.
std::string build_old_side(const OldSideSpec& spec, bool with_layouts);

/// Why the baseline's worker cannot be rebuilt, if so.
std::optional<std::string> rebuild_obstacle(const Baseline& baseline);

/// Whether it is of a command, and was recorded with no way to build that.
bool has_only_figures(const Baseline& baseline, const BuildFlags& hints);

}  // namespace lockstep
