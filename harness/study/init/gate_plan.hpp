#pragma once

#include <string>
#include <vector>

#include "model/samples.hpp"

namespace lockstep::init {

/// This holds what a trial has shown of one case.
struct CaseCost {
  std::string target;
  std::string name;
  std::string exclusion{};  ///< This says why it is left out, or nothing if it is gated.
  double noise = 0;         ///< This is the sd of a round's log ratio.
  double round_seconds = 0;
  double long_run_noise = 0;
  double long_run_seconds = 0;  ///< It is 0 if it needs none.
  double threshold = 0;

  /// Gives the time to clear unchanged code at that threshold, as one of so many cases. It is
  /// infinite if no time would do.
  double seconds_to_clear(double at_threshold, std::size_t cases) const;
};

inline constexpr const char* too_costly = "too costly for the gate's time";

/// Leaves out the costliest cases until the rest could be cleared in `seconds` at some threshold,
/// and then raises thresholds until they can.
void fit_into(std::vector<CaseCost>& cases, double seconds);

}  // namespace lockstep::init
