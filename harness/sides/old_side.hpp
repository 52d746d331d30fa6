#pragma once

#include "build/recipe.hpp"
#include "measure/probe.hpp"
#include "results/baseline_folder.hpp"
#include "results/selection.hpp"

/// Where `check` gets the side to compare with. It is known by what it was built from and what it
/// loads: an Error says why no such side can be had, or why it would share a change with today's.
namespace lockstep {

/// What is wanted of the old side.
struct OldSideSpec {
  Side like;                 ///< Its launcher and today's settings, and the path of today's worker.
  Environment own_settings;  ///< Those that were given for the old side alone.
  BuildHints hints;
  std::optional<StoredBaseline> baseline{};  ///< One of these two says which it is.
  std::string ref{};
};

struct OldSide {
  ProbedSide probed;
  std::string description;
};

/// A baseline's kept worker, if what it reads is as it was. Otherwise the commit, in a tree of its
/// own.
OldSide resolve_old_side(const OldSideSpec& spec, const ProbedSide& today,
                         const Selection& selection);

/// Only makes sure that the cache has it, and runs nothing.
OldSide build_old_side(const OldSideSpec& spec, bool with_layouts);

/// Why the baseline's worker cannot be rebuilt, if so.
std::optional<std::string> rebuild_obstacle(const Baseline& baseline);

/// Whether it is of a command, and was recorded with no way to build that.
bool has_only_figures(const Baseline& baseline, const BuildHints& hints);

}  // namespace lockstep
