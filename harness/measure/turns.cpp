#include "measure/turns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/trimmed.hpp"

namespace lockstep {
namespace {

/// Three, so that the median can pass over one interrupted turn.
constexpr std::int64_t fewest_turns = 3;
constexpr std::int64_t turns_to_judge_spread = 12;

protocol::Request turn_of(std::int64_t iterations) {
  protocol::Request request;
  request.iterations = iterations;
  return request;
}

Sample total_of(const Turn& turn) {
  Sample total;
  for (const auto& [stratum, sample] : turn) {
    total.iterations += sample.iterations;
    total.seconds += sample.seconds;
  }
  return total;
}

double log_cost(const Turn& turn) {
  const Sample total = total_of(turn);
  return std::log(total.seconds / static_cast<double>(total.iterations));
}

/// Of the median log ratio of the first side to the last; of its log cost, if it is alone.
double standard_error(const std::vector<Turns>& turns) {
  std::vector<double> values(turns.front().size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = log_cost(turns.front()[i]) - (turns.size() > 1 ? log_cost(turns.back()[i]) : 0);
  }
  return stats::standard_error_of_median(values);
}

/// What one iteration takes on the slowest side. A turn's untimed parts count once they dominate.
double slowest_iteration(const Players& players, std::int64_t iterations) {
  constexpr double untimed_allowance = 10;
  double slowest = 0;
  for (Launch* launch : players.launches) {
    const Clock::time_point start = Clock::now();
    const Sample total = total_of(launch->take_turn(turn_of(iterations)));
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

std::vector<Turns> take_turns(const Players& players, TurnPlan plan, std::mt19937_64& random) {
  std::int64_t turns_a_replay = 1;
  if (players.replay_steps > 0) {  // Turns tile a replay, so each step is timed equally often.
    plan.iterations = std::min(plan.iterations, players.replay_steps);
    while (players.replay_steps % plan.iterations != 0) --plan.iterations;
    turns_a_replay = players.replay_steps / plan.iterations;
  }
  protocol::Request request = turn_of(plan.iterations);
  // The other side has emptied the caches. A replay cannot spare steps to refill them.
  if (players.replay_steps == 0 && plan.iterations > 1)
    request.warm_up = (plan.iterations + 9) / 10;

  std::vector<Turns> turns(players.launches.size());
  std::vector<std::size_t> order(turns.size());
  std::iota(order.begin(), order.end(), 0);
  const Clock::time_point deadline = from_now(plan.longest * turns.size());
  for (std::int64_t taken = 1;; ++taken) {
    request.rewind = taken == 1;
    std::ranges::shuffle(order, random);
    for (const std::size_t side : order) {
      turns[side].push_back(players.launches[side]->take_turn(request));
    }
    if (taken < fewest_turns || taken % turns_a_replay != 0) continue;
    // Only the spread is looked at, never the ratio itself, so stopping here favours no side.
    if (Clock::now() > deadline ||
        (taken >= turns_to_judge_spread && standard_error(turns) < plan.precision)) {
      return turns;
    }
  }
}

}  // namespace lockstep
