#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "measure/launch.hpp"

namespace lockstep {

/// The sides that have one case open.
struct Players {
  std::vector<Launch*> launches;
  std::int64_t replay_steps = 0;  ///< A whole number of replays for every side; 0 if none replays.
  bool on_gpu = false;
};

/// The iterations that fill a turn on the slowest side.
std::int64_t calibrate(const Players& players, Seconds turn);

struct TurnPlan {
  std::int64_t iterations;
  Seconds turn;      ///< What they should take.
  double precision;  ///< The standard error of the round's log ratio at which to stop.
  Seconds longest;   ///< For each side, if noise keeps that out of reach.
  bool keep_throttled = false;
};

struct Sampling {
  std::vector<Turns> turns;    ///< For each side. Empty if the GPU stayed throttled.
  std::int64_t dropped = 0;    ///< Of each side's turns.
  std::string throttling;      ///< Why they were.
  bool mostly_set_up = false;  ///< Its turns took long, and little of them was timed.
};

/// How long a GPU gets to recover from throttling before the round is given up.
inline constexpr Seconds throttling_patience{3};

/// Gives the sides turns, in a fresh random order each time round. When one side's GPU is
/// throttled, the turns of all sides are dropped, so that those left are still paired.
Sampling take_turns(const Players& players, TurnPlan plan, std::mt19937_64& random);

}  // namespace lockstep
