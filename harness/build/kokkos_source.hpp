#pragma once

#include <functional>
#include <string>

#include "build/git.hpp"
#include "build/sandbox.hpp"

namespace lockstep {

/// One Kokkos, wherever it comes from.
struct KokkosSource {
  std::string description;
  std::string identity;  ///< Changes whenever a build from it could.
  bool installed = false;

  /// Unpacks or checks it out if need be, and gives the CMake options that select it.
  std::function<Properties(BuildSandbox&)> provide = [](BuildSandbox&) { return Properties(); };
};

/// `spec` is an install prefix, a source folder, an archive or its address, REPOSITORY@REF, the
/// number of a release, "upstream" or "debian". Relative paths start at `base`.
KokkosSource find_kokkos(const std::string& spec, const fs::path& base, const BuildPolicy& policy);

/// Gives the Kokkos of a commit. `folder` is where in the repository it lies, as in LAMMPS's
/// lib/kokkos.
KokkosSource kokkos_at(const Repository& repository, const std::string& commit,
                       const fs::path& folder);

/// Says where in its repository `place` lies. It is empty for the top, or for an address.
fs::path folder_within(const Repository& repository, const std::string& place);

}  // namespace lockstep
