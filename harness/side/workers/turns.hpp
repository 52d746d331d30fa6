#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "side/workers/launch.hpp"

namespace lockstep {

/// This holds the sides that have one case open.
struct ActiveSides {
  std::vector<Launch*> launches;
  /// Gives a whole number of replays for every side, or 0 if none replays.
  std::int64_t replay_steps = 0;
  bool on_gpu = false;
  bool plain_loop = false;  ///< On some side, each turn starts the case afresh.
  bool counts_steps = true;
  bool is_one_call = true;  ///< On every side, the first call is the figure.
  bool subtracts_run_queue_delay =
      false;  ///< The time that other programs took is left out of each turn.
  /// This is the most that their places allow.
  protocol::Sharing sharing = protocol::Sharing::none;
  /// This says how long the case runs alone, and in how many steps if it says so.
  double min_time = 0;
  std::int64_t fixed_steps = 0;
  double threshold = 1;     ///< This is the least that any side has.
  double turn_seconds = 0;  ///< This is the most that any asks for.
};

/// Gives the iterations that fill a turn on the slowest side.
std::int64_t calibrate(const ActiveSides& active, Seconds turn);

struct TurnPlan {
  std::int64_t iterations;
  Seconds turn;  ///< This says what they should take.
  bool keep_throttled = false;
  bool warms_up = true;  ///< Untimed steps may come before each turn.
  bool profiled = false;
};

struct Sampling {
  /// There is a list for each side. It is empty if the GPU stayed throttled.
  std::vector<Turns> turns;
  std::int64_t dropped = 0;     ///< So many of each side's turns were dropped.
  std::string throttling{};     ///< This says why they were dropped.
  bool mostly_set_up = false;   ///< Its turns took long, and little of them was timed.
  bool seeks_hot_loop = false;  ///< Some side had not yet found it in its last turn.
  std::size_t turns_a_replay = 1;
  Seconds quickest_pass = Seconds::max();  ///< This is one turn, or one replay, for every side.
  /// This is the most that most turns allowed.
  protocol::Sharing sharing = protocol::Sharing::one_cpu;
};

/// This is asked after each turn, or each replay, that all sides have had.
using Enough = std::function<bool(const Sampling&)>;

/// Says when there is enough for a round of about `length` a side. It goes by what an undisturbed
/// turn takes, so a busy machine gets as many turns as an idle one.
Enough round_of(Seconds length, Seconds turn);

/// Does the same, and on to `longest` while the error of the median ratio is above `error`. That
/// looks at the turns' spread only, so it favours neither side.
Enough round_to_within(double error, Seconds length, Seconds longest, Seconds turn);

/// Goes on after `enough` for a while, if a side still seeks its hot loop.
Enough until_loops_are_found(Enough enough, Seconds turn);

/// This says how long a GPU gets to recover from throttling before the round is given up.
inline constexpr Seconds throttling_patience{3};

/// Gives the sides turns, in a fresh random order each time round. When one side's GPU is
/// throttled, the turns of all sides are dropped, so that those left are still paired.
Sampling take_turns(const ActiveSides& active, const TurnPlan& plan, const Enough& enough,
                    std::mt19937_64& random);

/// Gives each side one turn of the `expected` length, all at once if the request shares the CPUs.
std::vector<Turn> take_turn_on_all(const ActiveSides& active, protocol::Request request,
                                   Seconds expected, std::mt19937_64& random);

/// Takes about `length` of turns for each side, under the profiler.
Sampling take_profiled_turns(const ActiveSides& active, TurnPlan plan, Seconds length,
                             std::mt19937_64& random);

/// Gives the turn of a reply, less its delays if those are forgiven.
Turn turn_in(protocol::Reply reply, const ActiveSides& active);

}  // namespace lockstep
