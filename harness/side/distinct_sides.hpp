#pragma once

#include "model/selection.hpp"
#include "side/probe.hpp"

/// For sides that the user has put together. One that runs on the other's files would measure as
/// `same`, whatever has changed in them.
namespace lockstep {

/// For workers of two CMake builds. Throws if one uses a file of the other's build or sources, of
/// which it has a different one itself.
void require_distinct_workers(const Side& first, const Side& second, const Selection& selection);

/// For a commit of a bisect. Throws if it uses nothing of its checkout, or runs code that the
/// user's own tree has in place of it. An input may be pinned to that tree on purpose.
void require_own_code(const Side& probed, const fs::path& checkout, const fs::path& users_tree,
                      const Selection& selection);

}  // namespace lockstep
