#include "side/workers/long_run.hpp"

#include <algorithm>
#include <cmath>

#include "stats/estimate.hpp"

namespace lockstep {
namespace {

using protocol::Sharing;

/// These stand for a round, and tell what the launch's placement does to the ratio.
constexpr std::size_t max_first_turns = 12;
constexpr std::size_t min_first_turns = 3;

/// Says how much of a long run is done, given each side's seconds. Alone, a side would run for its
/// least time or a little more. A side that is many times slower does not wait for the other to get
/// there.
double progress_of(const std::vector<double>& seconds, double min_time) {
  constexpr double longest = 4;
  const auto [fastest, slowest] = std::ranges::minmax(seconds);
  return std::max(std::min(fastest, slowest / protocol::min_time_overshoot), slowest / longest) /
         min_time;
}

std::vector<double> seconds_of(const Turns& turns) {
  std::vector<double> seconds;
  seconds.reserve(turns.size());
  for (const Turn& turn : turns) seconds.push_back(total_of(turn).seconds);
  return seconds;
}

Sampled long_run_in_turns(const ActiveSides& active, const TurnPlan& plan,
                          std::mt19937_64& random) {
  std::vector<double> seconds(active.launches.size());
  std::int64_t steps = 0;
  std::size_t counted = 0;
  const auto enough = [&](const Sampling& so_far) {
    for (; counted < so_far.turns.front().size(); ++counted) {
      steps += total_of(so_far.turns.front()[counted]).iterations;
      for (std::size_t side = 0; side < seconds.size(); ++side) {
        seconds[side] += total_of(so_far.turns[side][counted]).seconds;
      }
    }
    return active.fixed_steps > 0 ? steps >= active.fixed_steps
                                  : progress_of(seconds, active.min_time) >= 1;
  };
  Sampled sampled{take_turns(active, plan, enough, random), {}};
  const std::size_t replay = sampled.sampling.turns_a_replay;
  const std::size_t wanted = std::clamp(counted / 4, min_first_turns, max_first_turns);
  const auto first =
      static_cast<std::ptrdiff_t>(std::min(counted, (wanted + replay - 1) / replay * replay));
  for (const Turns& turns : sampled.sampling.turns) {
    sampled.runs.push_back({{turns.begin(), turns.begin() + first}, turns});
  }
  return sampled;
}

std::vector<Turn> take_long_turn(const ActiveSides& active, std::int64_t iterations,
                                 Sharing sharing, std::mt19937_64& random) {
  protocol::Request request;
  request.iterations = iterations;
  request.seconds = active.min_time;
  request.sharing = sharing;
  return take_turn_on_all(active, request, Seconds(active.min_time), random);
}

/// The iterations of a whole run. A cost that grows with them would make a straight line from the
/// short turns take minutes, so a longer turn first shows how it grows.
std::int64_t iterations_of_a_run(const ActiveSides& active, const Sampling& first,
                                 std::mt19937_64& random) {
  constexpr double trial_factor = 6;
  constexpr double min_growth = 1.15;
  if (!active.counts_steps) return 0;
  std::vector<double> seconds;
  seconds.reserve(first.turns.size());
  for (const Turns& turns : first.turns) seconds.push_back(stats::median(seconds_of(turns)));
  const auto iterations = static_cast<double>(total_of(first.turns.front().front()).iterations);
  const double progress = progress_of(seconds, active.min_time);
  if (progress * trial_factor * 2 > 1) return std::llround(std::ceil(iterations / progress));

  const std::vector<Turn> trial =
      take_long_turn(active, std::llround(trial_factor * iterations), Sharing::none, random);
  const double then = progress_of(seconds_of(trial), active.min_time);
  const double power = std::log(then / progress) / std::log(trial_factor);
  if (power < min_growth) return std::llround(std::ceil(iterations / progress));
  return std::llround(std::ceil(trial_factor * iterations * std::pow(1 / then, 1 / power)));
}

/// A plain loop starts afresh in every turn, so its long run is one turn.
Sampled long_run_in_one_run(const ActiveSides& active, const TurnPlan& plan,
                            std::mt19937_64& random) {
  // Short turns are cheap beside the long one, so noise gets more.
  constexpr double sharp_enough = 0.003;
  const Enough enough = round_to_within(sharp_enough, max_first_turns * plan.turn,
                                        Seconds(active.min_time / 2), plan.turn);
  Sampled sampled{take_turns(active, plan, enough, random), {}};
  const Sampling& first = sampled.sampling;
  if (first.turns.empty()) return sampled;
  const Sharing sharing =
      active.launches.size() > 1 ? std::min(active.sharing, first.sharing) : Sharing::none;
  std::int64_t iterations = iterations_of_a_run(active, first, random);
  std::vector<Turn> whole = take_long_turn(active, iterations, sharing, random);

  // The first turns may have been slow ones, and have promised too much.
  const double progress = progress_of(seconds_of(whole), active.min_time);
  if (progress * protocol::min_time_overshoot < 1 && iterations > 0) {
    iterations = std::llround(static_cast<double>(iterations) / progress);
    whole = take_long_turn(active, iterations, sharing, random);
  }
  for (std::size_t side = 0; side < whole.size(); ++side) {
    sampled.runs.push_back({first.turns[side], {whole[side]}, sharing != Sharing::none});
  }
  return sampled;
}

}  // namespace

double long_run_seconds(const ActiveSides& active, std::int64_t steps, Seconds turn) {
  if (active.fixed_steps > 0) {
    return turn.count() * static_cast<double>(active.fixed_steps) / static_cast<double>(steps);
  }
  return turn.count() < active.min_time ? protocol::min_time_overshoot * active.min_time : 0;
}

void run_as_if_alone(Launch& launch, const protocol::Reply& ready) {
  constexpr double most_growth = 10;
  // Opening such a case has made its whole run.
  if (ready.fixes_iterations || ready.is_one_call || ready.min_time == 0) return;
  const double length = protocol::min_time_overshoot * ready.min_time;
  protocol::Request request;
  request.seconds = ready.min_time;
  const auto take = [&](std::int64_t steps) {
    request.iterations = steps;
    launch.begin_turn(request);
    return total_of(launch.finish_turn(Seconds(most_growth * length)).turn).seconds;
  };
  if (!ready.counts_steps || ready.fixed_steps > 0) {
    take((ready.fixed_steps + ready.iterations_per_step - 1) / ready.iterations_per_step);
    return;
  }
  // This is how Google Benchmark comes to its number of iterations.
  for (double steps = 1, seconds = 0; (seconds = take(std::llround(steps))) < ready.min_time;)
    steps = std::ceil(steps *
                      (seconds > ready.min_time / most_growth ? length / seconds : most_growth));
}

Sampled take_long_run(const ActiveSides& active, TurnPlan plan, std::mt19937_64& random) {
  plan.warms_up = false;  // An untimed step could be the rare one.
  return active.plain_loop ? long_run_in_one_run(active, plan, random)
                           : long_run_in_turns(active, plan, random);
}

}  // namespace lockstep
