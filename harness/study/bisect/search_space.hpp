#pragma once

#include <functional>

#include "study/bisect/bisection.hpp"
#include "study/bisect/search.hpp"
#include "side/setups.hpp"

namespace lockstep {

/// What a bisect searches: a git history, or a list of environments.
struct SearchSpace {
  std::string noun;
  bool is_of_commits = false;
  std::string identity;  ///< Changes with whatever would make earlier readings void.
  search::SearchRoutes paths;
  std::function<std::string(const std::string& typed)> resolve;
  std::function<Setup(const std::string& id)> setup;
  std::function<PreparedSide(const std::string& id)> prepare;
  std::function<void(Suspect&)> describe = [](Suspect&) {};
  Notes notes{};

  /// Only for Lockstep's own kernels: builds those that LOCKSTEP_KERNELS names, or with none, only
  /// looks for the whole in the cache.
  std::function<PreparedSide(const std::string& id, const std::string& kernels)> prepare_part{};
  fs::path users_tree{};  ///< Of the repository, if its commits are built whole.
};

SearchSpace search_space_of(const BisectRequest& request);

}  // namespace lockstep
