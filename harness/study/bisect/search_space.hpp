#pragma once

#include <functional>

#include "side/setups.hpp"
#include "study/bisect/bisection.hpp"
#include "study/bisect/search.hpp"

namespace lockstep {

/// This holds what a bisect searches: a git history, or a list of environments.
struct SearchSpace {
  std::string noun;
  bool is_of_commits = false;
  std::string identity;  ///< It changes with whatever would make earlier results void.
  search::SearchRoutes paths;
  std::function<std::string(const std::string& typed)> id_of;
  std::function<Setup(const std::string& id)> setup;
  std::function<SideSpec(const std::string& id)> spec_of;
  std::function<void(Suspect&)> describe = [](Suspect&) {};
  Notes notes{};
};

/// Builds a revision. A failure is in the result's state, since a search steps around it.
Build build_of(const SideSpec& spec);

SearchSpace search_space_of(const BisectRequest& request);

}  // namespace lockstep
