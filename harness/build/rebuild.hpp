#pragma once

#include "build/build_cache.hpp"
#include "build/checkout.hpp"
#include "build/choices.hpp"
#include "build/tree_map.hpp"
#include "model/baseline.hpp"

namespace lockstep {

struct BuildRequest {
  std::string commit;
  Recipe recipe;
  EnvironmentChange modules{};
  Submodules submodules = Submodules::all;
  Properties context{};        ///< See BuildRecord.
  fs::path build_folder{};     ///< This is the user's CMake build folder, if there is one.
  Properties untracked{};      ///< Files to take from the user's tree, if they have these digests.
  Properties renamed_files{};  ///< The commit has each of these files under the other name.
  Choices choices{};           ///< CMake gets these on top of the recipe's options.
  std::set<fs::path> neighbours{};  ///< See neighbours_of.
  bool all_targets = false;
  std::optional<fs::path> old_source_dir{};  ///< The commit has the project there, if it was moved.
  bool notes_sources = false;                ///< See BuildRecord.
  bool may_lack_worker = false;  ///< If no target makes the worker, the commit is only configured.
};

/// Builds a commit of the user's repository in a private checkout. All of it is kept where it was
/// built, since a program may find its parts by their absolute paths.
BuildJob commit_job(const Repository& repository, const BuildRequest& request,
                    const BuildPolicy& policy);

/// Says where that build leaves the recipe's worker.
fs::path worker_in(const PrivateTree& tree, const Recipe& recipe);

}  // namespace lockstep
