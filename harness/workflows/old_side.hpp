#pragma once

#include "builds/recipe.hpp"
#include "measure/probe.hpp"
#include "store/baselines.hpp"
#include "store/kept_worker.hpp"

/// Where `check` gets the worker to compare with. `like` gives the launcher and
/// settings, and the path of today's worker; an Error says why no such worker can be had.
namespace lockstep {

struct OldSide {
  ProbedSide probed;
  std::string description;
};

/// Why the baseline's worker cannot be rebuilt, if so.
std::optional<std::string> rebuild_obstacle(const Baseline& baseline);

/// A baseline's worker: the kept one, or else one rebuilt from its commit.
OldSide baseline_side(const StoredBaseline& stored, const Side& like, const BuildHints& hints,
                      const Settings& settings);

/// Makes sure that the cache has it, and runs nothing.
void build_baseline(const StoredBaseline& stored, const Side& like, const BuildHints& hints,
                    const Settings& settings);

struct BuiltSide {
  Side side;
  std::optional<KeptWorker> kept;  ///< Nothing for a command.
  std::string description;
};

/// The worker of any commit, built as today's was. `today` is the fingerprint of that one, or
/// empty if it cannot be run here.
BuiltSide build_commit(const std::string& ref, const Side& like, const Fingerprint& today,
                       const BuildHints& hints, const Settings& settings);

Side side_of(const KeptWorker& kept, Side like);

/// The same worker, started once.
OldSide commit_side(const std::string& ref, const Side& like, const Fingerprint& today,
                    const BuildHints& hints, const Settings& settings);

}  // namespace lockstep
