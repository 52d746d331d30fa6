#pragma once

#include "model/rules.hpp"
#include "support/files.hpp"

namespace lockstep {

/// docs/ci.md describes the file.
Rules read_rules(const fs::path& path);

}  // namespace lockstep
