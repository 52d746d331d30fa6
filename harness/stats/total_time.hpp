#pragma once

#include <optional>
#include <vector>

#include "model/samples.hpp"
#include "stats/trimmed.hpp"

/// What the typical turn does not show: rare, late and growing costs, and work between the turns.
namespace lockstep::judge {

/// By how much the log ratio of total time exceeds that of the typical turn. Each long run measures
/// both in one launch, so its placement drops out.
class LongRunDelta {
 public:
  explicit LongRunDelta(const CaseSeries& pair);

  int long_runs() const { return static_cast<int>(values_.size()); }

  /// The sharpest estimate: by the spread within the long runs, or by that between them.
  stats::Estimate best() const;

  /// Nothing unless it is beyond `least` and recurs from launch to launch, as the machine's spikes
  /// do not.
  std::optional<stats::Estimate> recurring(double least) const;

  static constexpr int long_runs_to_recur = 4;

 private:
  std::vector<double> values_;
  std::vector<double> errors_;
};

/// The cores, for each of its threads, that the new side uses between its turns and the old does
/// not. That slows both sides' turns alike, or neither, so it is added to the new side's cost.
double background_cost_of(const SideSeries& before, const SideSeries& after);

}  // namespace lockstep::judge
