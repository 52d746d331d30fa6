#pragma once

#include <optional>
#include <vector>

#include "model/samples.hpp"
#include "stats/estimate.hpp"

/// This file finds what the typical turn does not show: rare, late and growing costs, and work
/// between the turns.
namespace lockstep::judge {

/// This says by how much the log ratio of total time exceeds that of the typical turn. Each long
/// run measures both in one launch, so its placement drops out.
class LongRunDelta {
 public:
  explicit LongRunDelta(const CaseSeries& pair);

  int long_runs() const { return static_cast<int>(values_.size()); }

  /// With fewer long runs than the first look takes, the error comes from the turns within them.
  /// That can hold back a `same`, and no more. From then on it is the trimmed mean, as for rounds.
  stats::Estimate estimate() const;

  /// Says whether it is beyond `least`, and recurs from launch to launch as the machine's spikes do
  /// not.
  bool recurs(double least) const;

 private:
  std::vector<double> values_;
  std::vector<double> errors_;
};

/// Gives the cores, for each of its threads, that the new side uses between its turns and the old
/// does not. That slows both sides' turns alike, or neither, so it is added to the new side's cost.
double background_cost_of(const SideSeries& before, const SideSeries& after);

}  // namespace lockstep::judge
