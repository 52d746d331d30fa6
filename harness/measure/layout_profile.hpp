#pragma once

#include <map>

#include "measure/scheduler.hpp"
#include "side/driver.hpp"

namespace lockstep {

/// In some layouts a loop flips between two speeds, which would drown what a long run looks for.
/// This learns from a case's turns where the ratio of its sides is about its steadiest.
class LayoutProfile {
 public:
  /// Takes in the turns of one launch, by side.
  void add(std::size_t layout, const std::map<std::size_t, SideResult>& results);

  /// They are among those that it has seen.
  LaunchKinds steady_layouts() const;

 private:
  struct Seen {
    double squares = 0;  ///< These are of the turns' log costs, about the median of their launch.
    double degrees_of_freedom = 0;
    std::vector<double> log_ratios;  ///< Each launch gives one, of its last side to its first.
  };

  std::map<std::size_t, Seen> layouts_;
};

}  // namespace lockstep
