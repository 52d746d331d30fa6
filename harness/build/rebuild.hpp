#pragma once

#include "build/build_cache.hpp"
#include "build/checkout.hpp"
#include "build/tree_map.hpp"
#include "model/baseline.hpp"

namespace lockstep {

struct BuildRequest {
  std::string commit;
  Recipe recipe;
  EnvironmentChange modules{};
  Submodules submodules = Submodules::all;
  Properties context{};       ///< See BuildRecord.
  fs::path build_folder{};    ///< The user's CMake build folder, if there is one.
  Properties untracked{};     ///< Files to take from the user's tree, if they have these digests.
  bool own_defaults = false;  ///< Leave out the options that are at today's default.
  bool all_targets = false;
  std::optional<fs::path> old_source_dir{};  ///< The commit has the project there, if it was moved.
  bool may_lack_worker = false;  ///< If no target makes the worker, the commit is only configured.
};

/// Builds a commit of the user's repository in a private checkout. All of it is kept where it was
/// built, since a program may find its parts by their absolute paths.
BuildJob commit_job(const Repository& repository, const BuildRequest& order,
                    const BuildPolicy& policy);

/// Gives the folder in the cache that holds a checkout, and all that belongs to it.
fs::path sandbox_of(const fs::path& checkout);

/// It is where the user's is, if that is in the repository, so that relative paths lead into it.
fs::path build_folder_in(const fs::path& checkout, const Repository& repository,
                         const BuildRequest& order);

/// From the user's tree to that checkout, and its build folder.
TreeMap map_to(const fs::path& checkout, const Repository& repository, const BuildRequest& order);

/// Where that build leaves the recipe's worker.
fs::path worker_in(const fs::path& checkout, const Repository& repository,
                   const BuildRequest& order);

}  // namespace lockstep
