#pragma once

#include "base/files.hpp"
#include "model/rules.hpp"

namespace lockstep {

/// docs/ci.md describes the file.
/// Rules that are for another program than `worker` are left out.
Rules read_rules(const fs::path& path, const fs::path& worker = {});

}  // namespace lockstep
