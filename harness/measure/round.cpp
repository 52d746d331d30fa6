#include "measure/round.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "measure/turns.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// Finer than this, the bias of the launch outweighs what more turns can remove.
constexpr double precision_per_threshold = 0.2;

struct Pace {
  Seconds turn;
  Seconds longest;  ///< For one side of one case, so that even a long suite gets several rounds.
};

Pace pace_for(const std::string& name, std::size_t side_cases, Seconds budget) {
  // Messages vary more between launches than between turns, so they get more and shorter rounds.
  if (name.starts_with("mpi/")) {
    return {Seconds(0.001), std::clamp(Seconds(1.2) / side_cases, Seconds(0.008), Seconds(0.1))};
  }
  const Seconds round = std::min(Seconds(4), budget / 15);  // A verdict takes 5 rounds or more.
  return {Seconds(protocol::turn_seconds),
          std::clamp(round / side_cases, Seconds(0.02), Seconds(0.5))};
}

std::string describe_placement(const protocol::Hello& rank) {
  return fmt::format("CPU {}{} of {}", fmt::join(rank.cpus, ","),
                     rank.gpu.empty() ? "" : " and GPU " + rank.gpu, rank.host);
}

void take_share(Attempt& attempt, Sampling& sampling, std::size_t player) {
  attempt.throttled_turns = sampling.dropped;
  attempt.throttled_out = sampling.turns.empty();
  attempt.status = attempt.throttled_out ? Status::failed : Status::measured;
  if (attempt.throttled_out) {
    attempt.reason = fmt::format(
        "the GPU stayed throttled ({}) for {:g} s\nTo time it as it is, add --keep-throttled.",
        sampling.throttling, throttling_patience.count());
  } else {
    attempt.turns = std::move(sampling.turns[player]);
  }
  // Until here, all that was counted is steps.
  for (Turn& turn : attempt.turns) {
    for (auto& stratum : turn) stratum.second.iterations *= attempt.iterations_per_step;
  }
  for (double& seconds : attempt.by_rank.seconds) {
    seconds /= static_cast<double>(attempt.iterations_per_step);
  }
}

}  // namespace

/// The launches of one call to run, and how far they have come.
struct RoundRunner::Running {
  enum class Stage { starting, opening, sampling };

  std::map<std::size_t, std::unique_ptr<Launch>> launches;
  Stage stage = Stage::starting;

  void blame(const SideFailure& failure, Assignment& assignment) const {
    for (const auto& [side, launch] : launches) {
      if (!failure.is_of(launch->crew()) || !assignment.attempts.contains(side)) continue;
      Attempt& attempt = assignment.attempts[side];
      attempt.status = Status::failed;
      attempt.reason = failure.full_text();
      attempt.maybe_crowded = launches.size() > 1 && (stage == Stage::starting ||
                                                      (stage == Stage::opening && !failure.hung()));
    }
  }
};

RoundRunner::RoundRunner(const std::vector<ProbedSide>& sides, const Settings& settings)
    : sides_(sides), settings_(settings) {}

void RoundRunner::run(std::vector<std::size_t> alive, const std::vector<Assignment*>& assignments,
                      const std::function<bool(const Assignment&)>& proceed) {
  if (assignments.empty()) return;
  launch_order_.arrange(alive, random_);  // Who starts first may get the better memory.
  Running running;
  std::vector<Assignment*> at_stake = assignments;
  try {
    const Clock::time_point starting = Clock::now();
    start(running, alive);
    overhead_.launch_seconds += Seconds(Clock::now() - starting).count();
    std::vector<Assignment*> sampled;
    for (Assignment* assignment : assignments) {
      if (!proceed(*assignment)) continue;
      at_stake = {assignment};
      sample(running, *assignment, assignments.size() * alive.size());
      sampled.push_back(assignment);
    }
    at_stake = sampled;
    running.stage = Running::Stage::sampling;
    const Clock::time_point ending = Clock::now();
    for (const auto& [side, launch] : running.launches) {
      overhead_ += launch->overhead();
      launch->dismiss();
    }
    for (const auto& [side, launch] : running.launches) launch->await_end();
    overhead_.launch_seconds += Seconds(Clock::now() - ending).count();
  } catch (const SideFailure& failure) {
    for (Assignment* assignment : at_stake) running.blame(failure, *assignment);
  }
}

std::vector<std::string> RoundRunner::notes() const {
  std::vector<std::string> notes = gpus_.notes();
  if (!placement_note_.empty()) notes.push_back(placement_note_);
  const auto is_costly = [](const auto& votes) { return votes.second > 0; };
  if (const auto first = std::ranges::find_if(set_up_votes_, is_costly);
      first != set_up_votes_.end()) {
    notes.push_back(fmt::format(
        "Set-up took over 90% of the time of {}, such as {}, as it is repeated for every turn. "
        "With "
        "lockstep::measure in place of the loop it runs once a launch, and verdicts come far "
        "sooner.",
        counted(std::ranges::count_if(set_up_votes_, is_costly), "case"), first->first));
  }
  return notes;
}

void RoundRunner::start(Running& running, const std::vector<std::size_t>& alive) {
  gpus_.begin_round();
  // One after another: two Open MPI jobs that start at once race for their session folder.
  for (const std::size_t side : alive) {
    auto& launch = running.launches[side];
    launch =
        std::make_unique<Launch>(sides_[side].side, sides_[side].listen_address, settings_.timeout);
    const std::vector<protocol::Hello>& ranks = launch->await_ranks();
    gpus_.add_side(side, ranks);
    placements_[side].resize(ranks.size());
    std::ranges::transform(ranks, placements_[side].begin(), describe_placement);
  }
  for (const std::size_t side : alive) check_placement(side);
}

void RoundRunner::check_placement(std::size_t side) {
  if (!placements_.contains(0) || placements_[side] == placements_[0]) return;
  const auto [theirs, ours] = std::ranges::mismatch(placements_[0], placements_[side]);
  const Side& first = sides_.front().side;
  const Side& other = sides_[side].side;
  const std::string difference =
      placements_[0].size() != placements_[side].size()
          ? fmt::format("{} has {} ranks and {} has {}", first.name, placements_[0].size(),
                        other.name, placements_[side].size())
          : fmt::format("rank {} runs on {} for {}, but on {} for {}",
                        theirs - placements_[0].begin(), *theirs, first.name, *ours, other.name);
  if (first.launcher == other.launcher && first.environment == other.environment &&
      first.unset == other.unset) {
    throw Error(ExitCode::failed, "the sides cannot be compared: " + difference,
                "Bind the ranks to fixed CPUs. To compare two placements, "
                "give each side its own launcher or setting.");
  }
  placement_note_ = "The sides are placed differently: " + difference + ".";
}

void RoundRunner::sample(Running& running, Assignment& assignment, std::size_t side_cases) {
  std::vector<std::size_t> order;
  for (const auto& entry : assignment.attempts) {
    if (running.launches.contains(entry.first)) order.push_back(entry.first);
  }
  assignment.set_up_order.arrange(order, random_);

  running.stage = Running::Stage::opening;
  protocol::Request opening;
  opening.case_name = assignment.name;
  opening.first_cpu = std::uniform_int_distribution(0, CPU_SETSIZE - 1)(random_);
  opening.cold_cache = settings_.cold_cache;
  Players players;
  std::vector<Attempt*> attempts;
  for (const std::size_t side : order) {
    Launch& launch = *running.launches.at(side);
    Attempt& attempt = assignment.attempts.at(side);
    const protocol::Reply reply = launch.open(opening);
    gpus_.count_processes(side, reply);
    if (reply.kind == protocol::Reply::Kind::skipped) {
      attempt.status = Status::skipped;
      attempt.reason = reply.reason;
      continue;
    }
    attempt.workload = reply.workload;
    attempt.iterations_per_step = reply.iterations_per_step;
    if (reply.replay_steps > 0) {
      players.replay_steps =
          std::lcm(std::max<std::int64_t>(players.replay_steps, 1), reply.replay_steps);
    }
    players.launches.push_back(&launch);
    players.on_gpu = players.on_gpu || !sides_[side].gpu_arch.empty();
    attempts.push_back(&attempt);
  }
  if (attempts.empty()) return;

  running.stage = Running::Stage::sampling;
  const Pace pace = pace_for(assignment.name, side_cases, settings_.budget);
  if (assignment.steps == 0) assignment.steps = calibrate(players, pace.turn);
  const double precision = precision_per_threshold * settings_.threshold_for(assignment.name);
  Sampling sampling = take_turns(
      players, {assignment.steps, pace.turn, precision, pace.longest, settings_.keep_throttled},
      random_);
  gpus_.count_turns(sampling);
  set_up_votes_[assignment.name] += sampling.mostly_set_up ? 1 : -1;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    attempts[i]->by_rank = players.launches[i]->close();
    take_share(*attempts[i], sampling, i);
  }
}

}  // namespace lockstep
