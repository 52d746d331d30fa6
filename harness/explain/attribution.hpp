#pragma once

#include <vector>

#include "explain/breakdown.hpp"
#include "model/finding.hpp"

namespace lockstep::explain {

/// Parts between which cost may only have moved, taken as one.
struct Contributor {
  const Part* lead;  ///< This one gained most.
  std::vector<const Part*> parts;
  std::vector<double> added;
  stats::Estimate estimate{};
};

struct Attribution {
  double change = 0;  ///< This is the log ratio that is to be explained.
  double whole =
      0;  ///< This says what the parts are shares of. It is more than that if the profile saw more.
  std::vector<Contributor>
      contributors{};     ///< These are those whose part in it is established, the largest first.
  bool is_clear = false;  ///< More launches would tell nothing new.
};

/// Says whether a verdict has found a change that can have causes.
bool has_changed(const CostRatio& ratio, double threshold);

Attribution attribute(const Breakdown& breakdown, const CostRatio& measured);

/// Says whether `callee` was seen called from `caller`, on either side.
bool is_called_from(const Part& callee, const Part& caller);

}  // namespace lockstep::explain
