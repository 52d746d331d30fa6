#pragma once

#include <functional>

#include "search/search.hpp"
#include "workflows/bisect.hpp"
#include "workflows/setups.hpp"

namespace lockstep {

/// What a bisect searches: a git history, or a list of environments.
struct Ground {
  std::string noun;
  std::string identity;  ///< Changes with whatever would make earlier readings void.
  search::Course course;
  std::function<std::string(const std::string& typed)> resolve;
  std::function<Setup(const std::string& id)> setup;
  std::function<PreparedSide(const std::string& id)> prepare;
  std::function<void(Suspect&)> describe = [](Suspect&) {};
  std::vector<std::string> notes{};
  fs::path users_tree{};  ///< Of the repository, if its commits are built whole.
};

Ground ground_of(const BisectRequest& request, const Settings& settings);

}  // namespace lockstep
