#include "study/bisect/shared_builds.hpp"

#include <utility>

#include "build/build_actions.hpp"
#include "side/commit_tree.hpp"
#include "side/kinds.hpp"

namespace lockstep {

void SharedBuilds::add(const Side& side) {
  if (side.tree && side.build.sources && can_be_run(side))
    built_.push_back(
        {side, {side.tree->request().commit, side.tree->checkout(), *side.build.sources}});
}

const Side* SharedBuilds::side_for(const std::string& commit) {
  for (auto& [side, checkout, has_been_run] : built_) {
    const auto differs = [&, &side = side, &checkout = checkout](const std::string& other) {
      return differs_in_use(side.tree->repository(), checkout, other);
    };
    if (differs(commit)) continue;
    if (!std::exchange(has_been_run, true)) {
      UsedFiles used = trace_paths(side, selection_);
      // A compiler that runs as a server reads them out of sight.
      used.read.merge(inputs_of(actions_behind(side.executable)));
      add_sources(checkout.sources, used, checkout.folder);
      if (differs(commit)) continue;
    }
    // The ends are known to differ. If the traces cannot tell why, they have missed something.
    if (differs(good_) || differs(bad_)) return &side;
  }
  return nullptr;
}

}  // namespace lockstep
