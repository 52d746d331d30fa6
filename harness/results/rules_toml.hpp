#pragma once

#include "base/files.hpp"
#include "results/rules.hpp"

namespace lockstep {

/// docs/ci.md describes the file.
Rules read_rules(const fs::path& path);

}  // namespace lockstep
