#pragma once

#include <optional>
#include <vector>

#include "model/run.hpp"
#include "stats/compare.hpp"
#include "stats/sequential.hpp"

namespace lockstep::stats {

// This file finds what two runs show of their own noise. docs/statistics.md gives the method.

/// This says how the cases of two runs moved, in logs.
struct Peers {
  double shift = 0;         ///< This is the median case's.
  double scatter = 0;       ///< This is the sd about that.
  double low_scatter = 0;   ///< This is the same from the lower half, where no slowdown is.
  double largest_gain = 0;  ///< It counts only what lies beyond a shift for the better.
};

/// It gives nothing if they are too few to tell.
std::optional<Peers> peers_of(const std::vector<double>& log_ratios);

/// Gives the change, less what one interruption of the slower side may have added. It is all that
/// is left of a case that was timed for milliseconds on a restless machine.
double without_stall(const Estimate& change, const CaseRun& before, const CaseRun& after,
                     const Peers& peers, const TestPlan& rule);

/// The sd of a change between single runs. Its tails are long, so an alarm needs a far larger one
/// than the bulk of the cases have.
struct SingleRunNoise {
  double typical;
  double for_an_alarm;
};

/// It gives nothing if neither the repetitions nor the peers show any. Only the repetitions can
/// raise it above `assumed`, as peers may really have changed.
std::optional<SingleRunNoise> noise_shown(double change, const CaseRun& before,
                                          const CaseRun& after, const std::optional<Peers>& peers,
                                          double assumed);

}  // namespace lockstep::stats

namespace lockstep::judge {

/// Adds a row with a stored basis for each case of `after` and, between separate runs, for each
/// that it lacks. Those also get the sentences on what their noise was taken to be.
void judge_unpaired(const Run& before, const Run& after, const Pairing& pairing, const Rules& rules,
                    Comparison& comparison);

}  // namespace lockstep::judge
