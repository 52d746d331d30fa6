#pragma once

#include <vector>

#include "model/matrix.hpp"

/// This file reads the files that users write. docs/matrix.md and docs/bisect.md describe them.
namespace lockstep {

/// `flags` are from the command line. They hold wherever the plan does not vary the same key.
Plan read_plan(const fs::path& path, const Setup& flags);

/// Gives an ordered list, each entry on top of `flags`.
std::vector<Setup> read_environments(const fs::path& path, const Setup& flags);

}  // namespace lockstep
