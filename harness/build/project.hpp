#pragma once

#include <string>

#include "build/build_cache.hpp"
#include "build/kokkos_source.hpp"

namespace lockstep {

/// This says how to build a CMake project, apart from its Kokkos.
struct ProjectBuild {
  fs::path source;     ///< It is empty for Lockstep's own kernels.
  std::string worker;  ///< Within the build folder; for the kernels, it is known.
  std::string preset;
  std::string compiler;

  /// Those called Kokkos_ENABLE_* and Kokkos_ARCH_* go to Kokkos's own build.
  Properties options;
  EnvironmentChange modules;
};

/// Gives the source of Lockstep's kernels: the installed copy, or the tree that this program was
/// built in.
fs::path own_project();

BuildJob project_job(const ProjectBuild& project, const KokkosSource& kokkos,
                     const BuildPolicy& policy);

}  // namespace lockstep
