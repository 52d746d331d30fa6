#pragma once

#include <vector>

#include "model/ranks.hpp"

namespace lockstep {

/// The most children that the harness or any rank has.
inline constexpr int fan_out = 4;

struct TreePlace {
  static constexpr int harness = -1;
  int parent = harness;
  int children = 0;
};

/// Each rank's place. The ranks of a host stay together, so that few edges cross the network.
std::vector<TreePlace> plan_tree(const Hosts& hosts);

}  // namespace lockstep
