#pragma once

#include <optional>

#include "build/project.hpp"
#include "model/setup.hpp"
#include "side/probe.hpp"

/// From a setup to a side that runs.
namespace lockstep {

struct PreparedSide {
  Build build;  ///< `built` for a ready worker, too.
  LaunchSpec side;
};

const EnvironmentChange& modules_of(const Setup& setup);

/// Finds the setup's Kokkos, and so any mistake in its name, without building anything.
KokkosSource kokkos_of(const Setup& setup, const BuildPolicy& policy);

/// Builds the worker, unless it is cached or a ready one. Of Lockstep's own kernels, it builds
/// those that `filter` can match.
PreparedSide prepare_side(const Setup& setup, const KokkosSource& kokkos,
                          const LaunchOptions& options, const std::string& filter);

/// The side that runs `worker` as the setup says.
LaunchSpec side_for(const Setup& setup, const fs::path& worker, const LaunchOptions& options);

/// Like `probe`, but throws if a kept worker does not load its own libraries.
Side probe_kept(const LaunchSpec& side, const std::optional<KeptWorker>& kept);

/// Throws if none of the builds that were given a CMake option made use of it. A misspelt one would
/// measure as `same`, while one that only some versions of Kokkos know is no mistake.
void require_use_of_options(const std::vector<std::pair<Setup, Build>>& builds);

Notes unused_option_warnings(const Setup& setup, const Build& build);

/// Throws if a worker takes nothing from the setup's folder of libraries.
void require_use_of_libraries(const Setup& setup, const Side& probed);

}  // namespace lockstep
