#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/attribution.hpp"
#include "model/explanation.hpp"
#include "side/side.hpp"

namespace lockstep::explain {

/// This is what is to be explained.
struct Subject {
  std::string name;
  CostRatio ratio;
  double threshold = 0;
  std::optional<double> old_seconds{};  ///< It was measured without the profiler.
  std::string main_kernel{};            ///< On a GPU, if the case names one.
};

/// Puts an attribution in words and seconds, with what the two sides' machine code or GPU resources
/// add to them.
void describe(Explanation& explanation, const Breakdown& breakdown, const Attribution& attribution,
              const Subject& subject, const std::vector<Side>& pair, Clock::time_point deadline);

}  // namespace lockstep::explain
