#pragma once

#include <optional>
#include <vector>

#include "stats/trimmed.hpp"
#include "model/samples.hpp"

/// What the typical turn does not show: rare, late and growing costs, and work between the turns.
namespace lockstep::judge {

/// By how much the log ratio of total time exceeds that of the typical turn. Each stretch measures
/// both in one launch, so its placement drops out.
class Excess {
 public:
  explicit Excess(const CaseSeries& pair);

  int stretches() const { return static_cast<int>(values_.size()); }

  /// The sharpest estimate: by the spread within the stretches, or by that between them.
  stats::Estimate best() const;

  /// Nothing unless it is beyond `least` and recurs from launch to launch, as the machine's spikes
  /// do not.
  std::optional<stats::Estimate> recurring(double least) const;

  static constexpr int stretches_to_recur = 4;

 private:
  std::vector<double> values_;
  std::vector<double> errors_;
};

/// The cores, for each of its threads, that the new side uses between its turns and the old does
/// not. That slows both sides' turns alike, or neither, so it is added to the new side's cost.
double background_charge(const SideSeries& before, const SideSeries& after);

}  // namespace lockstep::judge
