#pragma once

#include <random>
#include <vector>

#include "side/workers/turns.hpp"
#include "stats/round_cost.hpp"

namespace lockstep {

/// This holds a case's turns in one launch.
struct Sampled {
  Sampling sampling;
  /// There is one for each side. It is empty if the GPU stayed throttled.
  std::vector<stats::LongRunTurns> runs;
};

/// Says what a long run takes on one side, if a turn of `steps` takes `turn`. It gives 0 if a turn
/// is a long run.
double long_run_seconds(const ActiveSides& active, std::int64_t steps, Seconds turn);

/// Runs the same steps on every side, for as long as Google Benchmark would run the case alone.
Sampled take_long_run(const ActiveSides& active, TurnPlan plan, std::mt19937_64& random);

/// Has a launch run its open case for as long as that would run alone. `ready` is how it opened.
void run_as_if_alone(Launch& launch, const protocol::Reply& ready);

}  // namespace lockstep
