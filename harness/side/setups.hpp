#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "build/project.hpp"
#include "model/setup.hpp"
#include "side/resolve.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Gives the value of LOCKSTEP_KERNELS that builds the least of Lockstep's kernels that has these
/// cases. The result is empty for all.
std::string builtin_benchmarks_for(const std::vector<std::string>& cases);

/// These functions lead from a setup to a side that runs.

const EnvironmentChange& modules_of(const Setup& setup);

/// Finds the setup's Kokkos, and so any mistake in its name, without building anything.
KokkosSource kokkos_of(const Setup& setup, const BuildPolicy& policy);

/// Says whether the side is of Lockstep's own benchmarks, of which LOCKSTEP_KERNELS can pick a
/// part.
bool can_build_in_parts(const SideSpec& spec);

/// Says how the setup is started. Throws if its modules or its launcher are wrong.
LaunchSpec launch_of_setup(const Setup& setup, const LaunchOptions& options);

/// Throws if none of the builds that were given a CMake option made use of it. A misspelt one would
/// measure as `same`, while one that only some versions of Kokkos know is no mistake.
void require_use_of_options(const std::vector<std::pair<Setup, Build>>& builds);

Notes unused_option_warnings(const Setup& setup, const Build& build);

}  // namespace lockstep
