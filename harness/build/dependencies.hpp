#pragma once

#include "base/text.hpp"
#include "build/git.hpp"

namespace lockstep {

/// Names a file that git does not track, before its path in the repository.
inline constexpr std::string_view untracked_mark = "{checkout}/";

/// Gives a digest of each thing among a build's inputs that its commit does not settle: a library,
/// the headers of a package, an untracked source. The compiler's own, the C library, MPI, the GPU
/// driver and Lockstep are left out, as both sides always share them.
Properties dependencies_among(const std::set<fs::path>& inputs, const Repository& repository,
                              const fs::path& build_folder);

/// Gives the names of those that only one of the two has as it is. A name alone may change, with a
/// folder.
std::vector<std::string> changed_dependencies(const Properties& recorded,
                                              const Properties& rebuilt);

}  // namespace lockstep
