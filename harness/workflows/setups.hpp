#pragma once

#include <optional>

#include "builds/project.hpp"
#include "measure/probe.hpp"
#include "model/setup.hpp"

/// From a setup to a side that runs.
namespace lockstep {

struct PreparedSide {
  Build build;  ///< `built` for a ready worker, too.
  Side side;
};

BuildPolicy policy_of(const Settings& settings);

const EnvironmentChange& modules_of(const Setup& setup);

/// Finds the setup's Kokkos, and so any mistake in its name, without building anything.
KokkosSource kokkos_of(const Setup& setup, const Settings& settings);

/// Builds the worker, unless it is cached or a ready one.
PreparedSide prepare_side(const Setup& setup, const KokkosSource& kokkos, const Settings& settings);

/// The side that runs `worker` as the setup says.
Side side_for(const Setup& setup, const fs::path& worker);

/// Like `probe`, but throws if a kept worker does not load its own libraries.
ProbedSide probe_kept(const Side& side, const std::optional<KeptWorker>& kept,
                      const Settings& settings);

/// What the setup asks for to no effect, which would measure as `same`. `probed` may be null.
std::vector<std::string> idle_choices(const Setup& setup, const Build& build,
                                      const ProbedSide* probed);

}  // namespace lockstep
