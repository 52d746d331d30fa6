#pragma once

#include "build/git.hpp"

namespace lockstep {

/// `as_here` leaves out those that the user's own tree does without.
enum class Submodules { all, as_here };

/// Makes a private checkout of a commit. The user's clone writes the files, so its logins, filters
/// and missing objects are dealt with as they are for the user. The checkout borrows its objects
/// and tags, and gets none of its settings.
void check_out(const Repository& repository, const std::string& commit, const fs::path& destination,
               Submodules submodules);

}  // namespace lockstep
