#pragma once

#include <random>
#include <vector>

#include "stats/round_cost.hpp"
#include "side/workers/turns.hpp"

namespace lockstep {

/// A case's turns in one launch.
struct Sampled {
  Sampling sampling;
  std::vector<stats::LongRun> runs;  ///< For each side. Empty if the GPU stayed throttled.
};

/// What a stretch takes on one side, if a turn of `steps` takes `turn`. 0 if a turn is a stretch.
double stretch_seconds(const ActiveSides& active, std::int64_t steps, Seconds turn);

/// Runs the same steps on every side, for as long as Google Benchmark would run the case alone.
Sampled take_stretch(const ActiveSides& active, TurnPlan plan, std::mt19937_64& random);

}  // namespace lockstep
