#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

/// The value of LOCKSTEP_KERNELS that builds the least of Lockstep's kernels that has these cases.
/// Empty for all.
std::string builtin_benchmarks_for(const std::vector<std::string>& cases);

}  // namespace lockstep
