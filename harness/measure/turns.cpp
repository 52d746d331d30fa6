#include "measure/turns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lockstep {
namespace {

/// Three, so that the median can pass over one interrupted turn.
constexpr std::size_t fewest_turns = 3;

protocol::Request turn_of(std::int64_t iterations) {
  protocol::Request request;
  request.iterations = iterations;
  return request;
}

/// What one iteration takes on the slowest side. A turn's untimed parts count once they dominate.
double slowest_iteration(const Players& players, std::int64_t iterations) {
  constexpr double untimed_allowance = 10;
  double slowest = 0;
  for (Launch* launch : players.launches) {
    const Clock::time_point start = Clock::now();
    Sample total;
    for (const auto& [stratum, sample] : launch->take_turn(turn_of(iterations))) {
      total.iterations += sample.iterations;
      total.seconds += sample.seconds;
    }
    const double wall = Seconds(Clock::now() - start).count();
    slowest = std::max(slowest, std::max(total.seconds, wall / untimed_allowance) /
                                    static_cast<double>(total.iterations));
  }
  return slowest;
}

}  // namespace

std::int64_t calibrate(const Players& players) {
  constexpr int most_tries = 12;
  constexpr double fastest_growth = 10;
  std::int64_t iterations = 1;
  for (int tries = 1; tries <= most_tries; ++tries) {
    const auto tried = static_cast<double>(iterations);
    const double fitting = protocol::turn_seconds / slowest_iteration(players, iterations);
    iterations = std::llround(std::clamp(fitting, 1.0, fastest_growth * tried));
    if (tries > 1 && fitting < 2 * tried) break;  // The first try may have been cold.
  }
  return iterations;
}

std::vector<Turns> take_turns(const Players& players, std::int64_t iterations, Seconds each,
                              std::mt19937_64& random) {
  const std::size_t count = players.launches.size();
  const bool replays = players.replay_steps > 0;
  if (replays) {  // Turns must tile a replay, so that a round holds each step equally often.
    iterations = std::min(iterations, players.replay_steps);
    while (players.replay_steps % iterations != 0) --iterations;
  }
  const auto turns_a_replay =
      static_cast<std::size_t>(replays ? players.replay_steps / iterations : 1);
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);

  protocol::Request request = turn_of(iterations);
  // The other side has emptied the caches. A replay cannot spare steps to refill them.
  if (!replays && iterations > 1) request.warm_up = (iterations + 9) / 10;

  std::vector<Turns> turns(count);
  const Clock::time_point deadline = from_now(each * count);
  for (std::size_t taken = 0;
       taken < fewest_turns || taken % turns_a_replay != 0 || Clock::now() < deadline; ++taken) {
    request.rewind = taken == 0;
    std::ranges::shuffle(order, random);
    for (const std::size_t side : order) {
      turns[side].push_back(players.launches[side]->take_turn(request));
    }
  }
  return turns;
}

}  // namespace lockstep
