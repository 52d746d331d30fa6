#include "side/workers/turns.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "stats/round_cost.hpp"

namespace lockstep {
namespace {

/// There are three, so that the median can pass over one interrupted turn.
constexpr std::size_t fewest_turns = 3;

/// A turn this long averages over interruptions by itself.
constexpr Seconds long_turn{0.125};

constexpr double untimed_allowance = 10;

/// With set-ups this long, time is better spent on more rounds than on more turns.
constexpr Seconds costly_set_up{0.1};

constexpr Seconds cache_warm_up{0.0001};

/// A kernel is loaded on its first launch, and a GPU that was idle has to raise its clocks.
constexpr Seconds gpu_warm_up{0.02};

protocol::Request turn_of(std::int64_t iterations) {
  protocol::Request request;
  request.iterations = iterations;
  return request;
}

/// Finds what one iteration takes on the slowest side. Untimed work counts once it dominates,
/// unless it is a set-up, which takes as long for any number of iterations.
class Calibration {
 public:
  explicit Calibration(const ActiveSides& active) : active_(active) {}

  double slowest_iteration(std::int64_t iterations) {
    double slowest = 0;
    any_obeys_ = false;
    for (Launch* launch : active_.launches) {
      Reading reading = read(*launch, iterations);
      // A wait for the CPU looks like untimed work, but it seldom comes twice.
      if (reading.untimed > reading.timed)
        reading.untimed = std::min(reading.untimed, read(*launch, iterations).untimed);
      slowest = std::max({slowest, reading.timed, reading.untimed});
    }
    return slowest;
  }

  /// It gives false if all sides ran far more iterations than they were asked for.
  bool any_obeys() const { return any_obeys_; }

 private:
  /// Both are seconds for one iteration. The untimed ones are divided by their allowance.
  struct Reading {
    double timed;
    double untimed;
  };

  Reading read(Launch& launch, std::int64_t iterations) {
    const Clock::time_point start = Clock::now();
    const Sample total = total_of(turn_in(launch.take_turn(turn_of(iterations)), active_));
    const double wall = Seconds(Clock::now() - start).count();
    double& set_up = shortest_.try_emplace(&launch, wall).first->second;
    set_up = std::min(set_up, wall);
    any_obeys_ = any_obeys_ || total.iterations < 10 * iterations;
    const auto count = static_cast<double>(total.iterations);
    return {total.seconds / count, (wall - 2 * set_up) / untimed_allowance / count};
  }

  const ActiveSides& active_;
  std::map<const Launch*, double> shortest_;
  bool any_obeys_ = true;
};

double timed_seconds(const std::vector<Turns>& sides) {
  double seconds = 0;
  for (const Turns& turns : sides) {
    for (const Turn& turn : turns) seconds += total_of(turn).seconds;
  }
  return seconds;
}

/// Asks it of the sides' last turns.
bool are_unequal(const std::vector<Turns>& sides) {
  constexpr double most_ratio = 1.3;
  const auto seconds = [](const Turns& turns) { return total_of(turns.back()).seconds; };
  const auto [shortest, longest] = std::ranges::minmax_element(sides, {}, seconds);
  return seconds(*longest) > most_ratio * seconds(*shortest);
}

/// Gives every side one turn or, if the case replays, the turns of one whole replay.
class TurnScheduler {
 public:
  TurnScheduler(const ActiveSides& active, const TurnPlan& plan, std::mt19937_64& random)
      : active_(active), order_(active.launches.size()), random_(random) {
    std::int64_t iterations = plan.iterations;
    if (active.replay_steps > 0) {  // Turns tile a replay, so each step is timed equally often.
      iterations = std::min(iterations, active.replay_steps);
      while (active.replay_steps % iterations != 0) --iterations;
      turns_a_pass_ = active.replay_steps / iterations;
    } else if (iterations > 1 && plan.warms_up) {
      // The other side has emptied the caches. A replay cannot spare steps to refill them.
      request_.warm_up = std::llround(cache_warm_up / plan.turn * static_cast<double>(iterations));
      may_warm_up_ = true;
    }
    request_.iterations = iterations;
    request_.seconds = plan.turn.count() / 2;
    request_.rewind = true;
    request_.profiled = plan.profiled;
    std::ranges::iota(order_, 0);
  }

  Sampling next_pass() {
    Sampling taken{std::vector<Turns>(order_.size()), 0, {}};
    for (std::int64_t turn = 0; turn < turns_a_pass_; ++turn) {
      std::ranges::shuffle(order_, random_);
      for (const std::size_t side : order_) {
        protocol::Reply reply = active_.launches[side]->take_turn(request_);
        if (!reply.throttling.empty()) taken.throttling = reply.throttling;
        taken.seeks_hot_loop = taken.seeks_hot_loop || reply.seeks_hot_loop;
        allowed_.push_back(reply.sharing);
        taken.turns[side].push_back(turn_in(std::move(reply), active_));
      }
      request_.rewind = false;
    }
    // Cold caches cost each side the same time, which in turns of unequal length bends the ratio.
    if (may_warm_up_ && are_unequal(taken.turns)) {
      request_.warm_up = std::max(request_.warm_up, 1 + request_.iterations / 4);
    }
    return taken;
  }

  /// Says what two in three of the turns allowed. An interrupted turn allows nothing.
  protocol::Sharing sharing() {
    const auto lower_third = allowed_.begin() + std::ssize(allowed_) / 3;
    std::ranges::nth_element(allowed_, lower_third);
    return *lower_third;
  }

 private:
  const ActiveSides& active_;
  std::vector<protocol::Sharing> allowed_;
  std::vector<std::size_t> order_;
  std::mt19937_64& random_;
  protocol::Request request_;
  std::int64_t turns_a_pass_ = 1;
  bool may_warm_up_ = false;
};

}  // namespace

std::int64_t calibrate(const ActiveSides& active, Seconds turn) {
  constexpr int max_tries = 12;
  constexpr double fastest_growth = 10;
  if (!active.counts_steps) return 1;
  Calibration calibration(active);
  std::int64_t iterations = 1;
  for (int tries = 1; tries <= max_tries; ++tries) {
    const auto tried = static_cast<double>(iterations);
    const double fitting = turn.count() / calibration.slowest_iteration(iterations);
    if (!calibration.any_obeys() && active.replay_steps == 0) break;
    iterations = std::llround(std::clamp(fitting, 1.0, fastest_growth * tried));
    if (fitting < turn / long_turn) break;
    if (tries > 1 && fitting < 2 * tried) break;  // The first try may have been cold.
  }
  return iterations;
}

Enough round_of(Seconds length, Seconds turn) {
  return [=](const Sampling& sampling) {
    const std::size_t taken = sampling.turns.front().size();
    const Seconds each = sampling.quickest_pass / (sampling.turns.size() * sampling.turns_a_replay);
    if (sampling.mostly_set_up || each > long_turn) return true;
    return taken >= fewest_turns &&
           (static_cast<double>(taken) + 0.5) * std::max(each, turn) >= length;
  };
}

Enough round_to_within(double error, Seconds length, Seconds longest, Seconds turn) {
  return [error, least = round_of(length, turn),
          most = round_of(longest, turn)](const Sampling& so_far) {
    return least(so_far) && (most(so_far) || stats::error_of_typical(so_far.turns.front(),
                                                                     so_far.turns.back()) < error);
  };
}

Enough until_loops_are_found(Enough enough, Seconds turn) {
  constexpr Seconds longest_search{0.1};
  return
      [enough = std::move(enough), most = round_of(longest_search, turn)](const Sampling& so_far) {
        return enough(so_far) && (!so_far.seeks_hot_loop || most(so_far));
      };
}

Turn turn_in(protocol::Reply reply, const ActiveSides& active) {
  constexpr double min_kept = 0.01;
  // A GPU works on while the thread that waits for it has no CPU.
  if (!active.subtracts_run_queue_delay || active.on_gpu) return std::move(reply.turn);
  for (auto& [stratum, sample] : reply.turn) {
    const double kept = std::max(min_kept, 1 - sample.delay / sample.seconds);
    sample.seconds *= kept;
    for (auto& phase : sample.phases) phase.second *= kept;
  }
  return std::move(reply.turn);
}

std::vector<Turn> take_turn_on_all(const ActiveSides& active, protocol::Request request,
                                   Seconds expected, std::mt19937_64& random) {
  constexpr double allowance = 10;
  const std::size_t sides = active.launches.size();
  std::vector<std::size_t> order(sides);
  std::ranges::iota(order, 0);
  std::ranges::shuffle(order, random);

  request.slots = static_cast<int>(sides);
  const bool is_shared = request.sharing != protocol::Sharing::none;
  std::vector<Turn> turns(sides);
  const auto finish = [&](std::size_t side) {
    turns[side] = turn_in(active.launches[side]->finish_turn(allowance * expected * sides), active);
  };
  for (const std::size_t side : order) {
    active.launches[side]->begin_turn(request);
    ++request.slot;
    if (!is_shared) finish(side);
  }
  if (is_shared) std::ranges::for_each(order, finish);
  return turns;
}

Sampling take_turns(const ActiveSides& active, const TurnPlan& plan, const Enough& enough,
                    std::mt19937_64& random) {
  TurnScheduler scheduler(active, plan, random);
  const std::size_t sides = active.launches.size();
  if (active.on_gpu) {
    for (const Clock::time_point warm = from_now(gpu_warm_up); Clock::now() < warm;)
      scheduler.next_pass();
  }

  Sampling sampling{std::vector<Turns>(sides), 0, {}};
  std::vector<Turns>& turns = sampling.turns;
  Seconds paused{0};  // Since the last turns that were kept.
  while (true) {
    const Clock::time_point start = Clock::now();
    const Sampling taken = scheduler.next_pass();
    const Seconds wall = Clock::now() - start;
    if (!taken.throttling.empty() && !plan.keep_throttled) {
      sampling.dropped += std::ssize(taken.turns.front());
      sampling.throttling = taken.throttling;
      if (paused >= throttling_patience) return {{}, sampling.dropped, sampling.throttling};
      const Seconds pause = std::clamp(paused, Seconds(0.005), Seconds(0.5));
      std::vector<pollfd> nothing;
      wait_readable(nothing, from_now(pause));
      paused += pause;
      continue;
    }
    paused = Seconds(0);
    for (std::size_t side = 0; side < sides; ++side) {
      std::ranges::copy(taken.turns[side], std::back_inserter(turns[side]));
    }
    sampling.seeks_hot_loop = taken.seeks_hot_loop;
    sampling.turns_a_replay = taken.turns.front().size();
    sampling.quickest_pass = std::min(sampling.quickest_pass, wall);
    sampling.mostly_set_up = wall > costly_set_up * sides &&
                             wall.count() > untimed_allowance * timed_seconds(taken.turns);
    if (!enough(sampling)) continue;
    sampling.sharing = scheduler.sharing();
    return sampling;
  }
}

Sampling take_profiled_turns(const ActiveSides& active, TurnPlan plan, Seconds length,
                             std::mt19937_64& random) {
  const Clock::time_point end = from_now(length * active.launches.size());
  take_turns(
      active, plan, [](const Sampling& /*first*/) { return true; },
      random);  // It shows which threads work.
  plan.profiled = true;
  const auto enough = [&](const Sampling& so_far) {
    return Clock::now() > end ||
           Seconds(timed_seconds(so_far.turns)) > length * active.launches.size();
  };
  Sampling sampling = take_turns(active, plan, enough, random);
  if (!active.counts_steps &&
      active.min_time > 0) {  // Only a run with no least time has a known number of steps.
    protocol::Request single = turn_of(1);
    single.seconds = 0;
    single.profiled = true;
    for (Launch* launch : active.launches) launch->take_turn(single);
  }
  return sampling;
}

}  // namespace lockstep
