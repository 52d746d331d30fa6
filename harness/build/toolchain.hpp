#pragma once

#include <string>

#include "base/process/environment.hpp"
#include "store/cache.hpp"

namespace lockstep {

/// Names the compilers, the MPI and the variables that steer a build. `compiler` may be empty.
///
/// A compute node may have other compilers than the login node, or none. Where building is not
/// allowed, the answer is the one that was last given where it was.
std::string identify_toolchain(const std::string& compiler, const EnvironmentChange& modules,
                               const BuildPolicy& policy);

}  // namespace lockstep
