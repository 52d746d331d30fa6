#pragma once

#include "build/recipe.hpp"
#include "build/sandbox.hpp"

/// A build folder does not say which of its options the user gave. Those that came from the project
/// itself must not be forced on another commit, or a changed default would be on both sides.
namespace lockstep {

/// Whether a file in which CMake may find a default differs between `commit` and the user's tree.
bool may_have_other_defaults(const Repository& repository, const std::string& commit);

/// The names among `options` that have the value which the project in `source` gives them itself.
/// It is configured in the site to tell.
std::set<std::string> options_at_default(BuildSandbox& sandbox, const fs::path& source,
                                         const Properties& options);

/// The recipe's options, with those of any preset that they follow as `commit` has them.
Properties with_presets_of(const std::string& commit, const Repository& repository,
                           const Recipe& recipe);

}  // namespace lockstep
