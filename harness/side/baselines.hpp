#pragma once

#include <optional>
#include <string>

#include "side/resolve.hpp"

namespace lockstep {

/// This file says how sides and baselines find each other.

struct FoundBaseline {
  StoredBaseline stored;
  bool is_of_this_hardware = true;  ///< Only then do its figures say anything.
};

/// Gives the baseline that today's side is held against, where the old side is started as `old`
/// says. Throws, with the `record_command`, if there is none.
FoundBaseline find_baseline(const Side& today, const SideSpec& old, const BaselineFolder& baselines,
                            bool needs_this_hardware, const std::string& record_command);

/// Gives the baseline that makes recording this side needless, if there is one.
std::optional<StoredBaseline> own_baseline(const Side& side, const BaselineFolder& baselines);

/// Says whether a check of this program could come to run the baseline's side.
bool may_be_run_for(const Baseline& baseline, const LaunchSpec& today);

/// Notes in the baseline where its side comes from, and keeps its worker. It returns what the user
/// should know of getting the side back.
Notes describe_side(Baseline& baseline, const Side& side, const BuildFlags& flags,
                    const BaselineFolder& baselines, const Selection& selection);

/// Throws if today's worker is older than its sources, since it would then pass whatever they have
/// become. It returns a warning for a Debug build.
Notes vet_build(const fs::path& worker, const BuildFlags& flags);

}  // namespace lockstep
