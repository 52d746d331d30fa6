#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "measure/launch.hpp"

namespace lockstep {

/// The sides that have one case open.
struct Players {
  std::vector<Launch*> launches;
  std::int64_t replay_steps = 0;  ///< A whole number of replays for every side; 0 if none replays.
};

/// The iterations that fill a turn on the slowest side.
std::int64_t calibrate(const Players& players);

struct TurnPlan {
  std::int64_t iterations;
  double precision;  ///< The standard error of the round's log ratio at which to stop.
  Seconds longest;   ///< For each side, if noise keeps that out of reach.
};

/// Gives the sides turns, in a fresh random order each time round.
std::vector<Turns> take_turns(const Players& players, TurnPlan plan, std::mt19937_64& random);

}  // namespace lockstep
