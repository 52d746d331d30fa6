#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"

/// CI services upload the cache and hand it to other jobs, so no secret may stay in it.
namespace lockstep {

/// Masks the secrets in what build tools wrote for themselves in a folder of the cache, such as
/// CMake's scripts and git's settings. A secret in any other file may matter to the program, so
/// the folder is then removed when this run ends.
///
/// `sources` are the files that were checked out. A value that one of them holds is no secret.
void keep_secrets_out_of(const fs::path& folder, const std::vector<std::string>& secrets,
                         const std::set<fs::path>& sources = {});

/// Removes those folders. The command calls this however it ends.
void remove_builds_with_secrets();

}  // namespace lockstep
