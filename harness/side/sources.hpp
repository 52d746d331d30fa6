#pragma once

#include <memory>

#include "side/commit_tree.hpp"
#include "side/resolve.hpp"

namespace lockstep {

/// These are the parts of `resolve`. Each source of sides finds or builds its program, and hands
/// that to `start`.

Side side_from(const FromSetup& source, const SideSpec& spec);
Side side_from(const FromRevision& source, const SideSpec& spec);
Side side_from(const FromCommit& source, const SideSpec& spec);
Side side_from(const FromBaseline& source, const SideSpec& spec);

/// Launches or reads the program, as far as `use` asks.
Side start(const LaunchSpec& launch, const SideUse& use);

/// Does that for a worker in the cache. Throws if it does not load its own libraries.
Side start_kept(LaunchSpec launch, const KeptWorker& kept, const SideUse& use);

/// Starts the counterpart of today's side in `tree`, with today's inputs. Throws if it uses
/// anything else of today's, or if an input is not as `recorded`. `directory` is where it runs,
/// relative to its build folder, unless that is where today's side runs.
Side start_in(std::shared_ptr<CommitTree> tree, const Side& today, const SideSpec& spec,
              const Properties& recorded = {}, const fs::path& directory = {});

Side side_with(Run figures, LaunchSpec launch);

}  // namespace lockstep
