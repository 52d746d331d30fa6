#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/samples.hpp"

namespace lockstep::init {

/// This holds what a trial has shown of one case.
struct CaseCost {
  std::string target;
  std::string name;
  std::string exclusion{};   ///< This says why it cannot be gated, or nothing if it can.
  double noise = 0;          ///< This is the sd of a round's log ratio.
  double round_seconds = 0;  ///< It is 0 if the trial had no time for the case.
  double long_run_noise = 0;
  double long_run_seconds = 0;  ///< It is 0 if it needs none.
  double threshold = 0;

  /// Gives the time to clear a harmless change to it, as one of so many cases. It gives nothing if
  /// no time would do.
  std::optional<double> seconds_to_clear(std::size_t cases) const;
};

/// This says what the gates would take for a harmless commit that changes every case.
struct Forecast {
  std::map<std::string, double> by_target;  ///< These are the seconds of each that has a gate.
  double seconds = 0;
  std::size_t untried = 0;    ///< These are taken to cost what the others do.
  std::size_t too_noisy = 0;  ///< These are counted with the time to get below their ceilings.
};

Forecast forecast_for(const std::vector<CaseCost>& cases);

}  // namespace lockstep::init
