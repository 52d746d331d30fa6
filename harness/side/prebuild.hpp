#pragma once

#include <string>

#include "side/old_side.hpp"

/// Builds that come before a check, and run no worker.
namespace lockstep {

/// Fills the cache with the old side of a check. With no ref, that is every baseline's, as the
/// machine that will measure is not known. Returns a line for each.
std::string build_old_sides(OldSideSpec spec, const BaselineFolder& baselines, bool resources_only);

/// Builds the worker if it is in a CMake build folder. Throws if that fails, or there is no worker.
void bring_up_to_date(const fs::path& worker, const BuildPolicy& policy);

}  // namespace lockstep
