#include "side/workers/worker_driver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "stats/counters.hpp"
#include "model/case_defaults.hpp"

namespace lockstep {
namespace {

/// A first set-up that takes longer makes its case wait for the cheaper ones.
constexpr Seconds slow_set_up{1};

Seconds turn_for(std::size_t cases, const ActiveSides& active) {
  if (active.turn_seconds > 0) return Seconds(active.turn_seconds);
  // Short turns give a round a firm median. But a stretch that is made of turns pays for each.
  const int turns_a_round = active.plain_loop ? 12 : 6;
  const Seconds shortest{active.plain_loop ? 0.001 : 0.002};
  return std::clamp(round_length(cases) / turns_a_round, shortest, Seconds(protocol::turn_seconds));
}

/// A case that stays open gains from longer rounds, if its noise is from turn to turn.
Seconds longest_round(Seconds usual, std::size_t rounds) {
  if (rounds < 2UL * placements_a_cycle) return usual;
  const double growth = std::min(static_cast<double>(rounds) / 4, 12.0);
  return std::min(growth * usual, std::max(usual, Seconds(0.3)));
}

/// Then a rank waits for the CPU because of another rank, and that is part of its time.
bool shares_cpus(const std::vector<protocol::Hello>& ranks) {
  std::map<std::string, std::pair<std::size_t, std::set<int>>> hosts;
  for (const protocol::Hello& rank : ranks) {
    hosts[rank.host].first += static_cast<std::size_t>(rank.threads);
    hosts[rank.host].second.insert(rank.cpus.begin(), rank.cpus.end());
  }
  return ranks.size() > 1 && std::ranges::any_of(hosts, [](const auto& host) {
           return host.second.first > host.second.second.size();
         });
}

std::string describe_placement(const protocol::Hello& rank) {
  return fmt::format("CPU {}{} of {}", fmt::join(rank.cpus, ","),
                     rank.gpu.empty() ? "" : " and GPU " + rank.gpu, rank.host);
}

void add_active_side(ActiveSides& active, Launch& launch, const ProbedSide& side,
                     const protocol::Reply& ready) {
  active.launches.push_back(&launch);
  if (ready.replay_steps > 0) {
    active.replay_steps =
        std::lcm(std::max<std::int64_t>(active.replay_steps, 1), ready.replay_steps);
  }
  active.on_gpu = active.on_gpu || !side.gpu_arch.empty();
  active.plain_loop = active.plain_loop || ready.plain_loop;
  active.counts_steps = active.counts_steps && ready.counts_steps;
  // A time of 0 is left for a turn to report.
  active.is_one_call = active.is_one_call && ready.is_one_call && total_of(ready.turn).seconds > 0;
  if (side.accounts) active.min_time = std::max(active.min_time, ready.min_time);
  active.fixed_steps = std::max(active.fixed_steps, ready.fixed_steps / ready.iterations_per_step);
  // Slots of time follow one host's clock, and do not pause a GPU.
  const bool on_one_host =
      std::ranges::count(side.hosts, side.hosts.front()) == std::ssize(side.hosts);
  if (active.on_gpu || !on_one_host) active.sharing = protocol::Sharing::none;
}

/// Until here, all that was counted is steps.
void count_iterations(Attempt& attempt, std::int64_t iterations_per_step) {
  const auto count = [&](Turn& turn) {
    for (auto& stratum : turn) stratum.second.iterations *= iterations_per_step;
  };
  for (Turns* turns : {&attempt.turns.first, &attempt.turns.whole, &attempt.other_runs})
    std::ranges::for_each(*turns, count);
  count(attempt.first_run);
  for (protocol::RankReport& report : attempt.profiles) report.counted_steps *= iterations_per_step;
  for (double& seconds : attempt.by_rank.seconds) {
    seconds /= static_cast<double>(iterations_per_step);
  }
}

void take_share(Attempt& attempt, Sampled& sampled, std::size_t index) {
  attempt.throttled_turns = sampled.sampling.dropped;
  attempt.throttled_out = sampled.runs.empty();
  attempt.status = attempt.throttled_out ? Status::failed : Status::measured;
  if (attempt.throttled_out) {
    attempt.reason = fmt::format(
        "the GPU stayed throttled ({}) for {:g} s\nTo time it as it is, add --keep-throttled.",
        sampled.sampling.throttling, throttling_patience.count());
  } else {
    attempt.turns = std::move(sampled.runs[index]);
  }
}

Sampled as_runs(Sampling sampling) {
  Sampled sampled{std::move(sampling), {}};
  for (const Turns& turns : sampled.sampling.turns) sampled.runs.push_back({turns, {}});
  return sampled;
}

/// What the slowest side's quickest turn took.
Seconds timed_turn(const Sampling& sampling) {
  double slowest = 0;
  for (const Turns& turns : sampling.turns) {
    const auto seconds = [](const Turn& turn) { return total_of(turn).seconds; };
    slowest = std::max(slowest, seconds(std::ranges::min(turns, {}, seconds)));
  }
  return Seconds(slowest);
}

}  // namespace

Seconds round_length(std::size_t cases) {
  return std::clamp(Seconds(0.25) / cases, Seconds(0.006), Seconds(0.05));
}

/// The launches of one call to run, and how far they have come.
struct RoundRunner::Running {
  enum class Stage { starting, opening, sampling, ending };

  Placement placement;
  Launches launches{};
  Stage stage = Stage::starting;
  bool shares_cpus = false;
  double launch_share = 0;  ///< Seconds of the start, for each case.

  /// The sides that run the open case, and what each said when it was ready.
  std::vector<std::pair<std::size_t, protocol::Reply>> active{};
  std::set<std::string> opened{};  ///< The cases that these launches have set up.
};

RoundRunner::RoundRunner(const std::vector<ProbedSide>& sides, std::size_t cases,
                         const Experiment& experiment, std::uint64_t seed)
    : Runner(seed),
      sides_(sides),
      cases_(cases),
      experiment_(experiment),
      timeouts_(sides.front().side.options.timeout) {}

void RoundRunner::run(std::vector<std::size_t> alive, const Placement& placement,
                      const std::vector<Assignment*>& assignments,
                      const std::function<bool(const Assignment&)>& proceed) {
  if (assignments.empty()) return;
  // Who starts first may get the better memory.
  (assignments.front()->job == Job::round ? launch_order_ : other_launch_order_)
      .arrange(alive, random_);
  Running running{placement};
  std::vector<Assignment*> at_stake = assignments;
  try {
    const Clock::time_point starting = Clock::now();
    start(running, alive);
    const double start_seconds = Seconds(Clock::now() - starting).count();
    running.launch_share = start_seconds / static_cast<double>(assignments.size());
    std::vector<Assignment*> sampled;
    for (Assignment* assignment : assignments) {
      if (!proceed(*assignment)) continue;
      at_stake = {assignment};
      const Clock::time_point begin = Clock::now();
      sample(running, *assignment);
      assignment->seconds += Seconds(Clock::now() - begin).count();
      sampled.push_back(assignment);
    }
    at_stake = sampled;
    running.stage = Running::Stage::ending;
    const Clock::time_point ending = Clock::now();
    for (const auto& [side, launch] : running.launches) {
      overhead_ += launch->overhead();
      launch->dismiss();
    }
    for (const auto& [side, launch] : running.launches) launch->await_end();
    launch_seconds_ = start_seconds + Seconds(Clock::now() - ending).count();
    overhead_.launch_seconds += launch_seconds_;
  } catch (const SideFailure& failure) {
    blame(running, failure, at_stake);
  }
}

void RoundRunner::blame(const Running& running, const SideFailure& failure,
                        const std::vector<Assignment*>& at_stake) {
  using Stage = Running::Stage;
  for (const auto& [side, launch] : running.launches) {
    if (!failure.is_of(launch->group())) continue;
    Attempt attempt;
    attempt.status = Status::failed;
    attempt.reason = failure.full_text();
    attempt.maybe_crowded =
        running.launches.size() > 1 &&
        (running.stage == Stage::starting || (running.stage == Stage::opening && !failure.hung()));
    attempt.dooms_side =
        running.stage == Stage::starting || (running.stage == Stage::ending && failure.hung());
    if (failure.hung()) {
      lost_seconds_ += launch->group().timeout().count();
      if (timeouts_.hung(side) && !attempt.dooms_side) {
        attempt.dooms_side = true;
        attempt.reason = fmt::format("{} hung in {} cases in a row, so no more were tried\n{}",
                                     sides_[side].side.name, Timeouts::most_hangs_in_a_row,
                                     "Mend the first of them, or raise --timeout.");
      }
    }
    for (Assignment* assignment : at_stake) {
      if (assignment->attempts.contains(side)) assignment->attempts[side] = attempt;
    }
  }
}

Notes RoundRunner::notes() const {
  Notes notes = gpus_.notes();
  if (!start_up_.note().empty()) notes.emplace_back(start_up_.note());
  if (!placement_note_.empty()) notes.emplace_back(placement_note_);
  const auto is_costly = [](const auto& votes) { return votes.second > 0; };
  if (const auto first = std::ranges::find_if(set_up_votes_, is_costly);
      first != set_up_votes_.end()) {
    notes.emplace_back(fmt::format(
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
  const auto spawn = [&, &placement = running.placement](std::size_t side) {
    const ProbedSide& probed = sides_[side];
    Side launched =
        placement.layout
            ? laid_out(probed.side,
                       probed.layouts[placement.layout_of(side) % probed.layouts.size()])
            : probed.side;
    launched.is_software_known = true;
    return std::make_unique<Launch>(launched, probed.listen_address, timeouts_.with(side));
  };
  start_up_.start(alive, spawn, running.launches);
  for (const std::size_t side : alive) {
    const std::vector<protocol::Hello>& ranks = running.launches.at(side)->group().hellos();
    running.shares_cpus = running.shares_cpus || shares_cpus(ranks);
    gpus_.add_side(side, ranks);
    hosts_[side].clear();
    for (const protocol::Hello& rank : ranks) hosts_[side].insert(rank.host);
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
  const bool has_same_settings =
      first.environment == other.environment && first.unset == other.unset;
  // A setting can bind ranks otherwise, or spread them over more hosts, but it picks no other
  // hosts.
  const bool has_other_hosts = hosts_[side] != hosts_[0] && hosts_[side].size() == hosts_[0].size();
  if (first.launcher == other.launcher && (has_same_settings || has_other_hosts)) {
    throw Error(ExitCode::failed, "the sides cannot be compared: " + difference,
                "Bind the ranks to fixed CPUs. To compare two placements, "
                "give each side its own launcher or setting.");
  }
  placement_note_ = "The sides are placed differently: " + difference + ".";
}

ActiveSides RoundRunner::open(Running& running, Assignment& assignment) {
  std::vector<std::size_t> order;
  for (const auto& entry : assignment.attempts) {
    if (running.launches.contains(entry.first)) order.push_back(entry.first);
  }
  if (assignment.job == Job::round) {
    assignment.set_up_order.arrange(order, random_);
  } else {
    std::ranges::shuffle(order, random_);
  }

  protocol::Request opening;
  opening.case_name = assignment.name;
  opening.first_cpu = std::uniform_int_distribution(0, CPU_SETSIZE - 1)(random_);
  opening.cold_cache = sides_.front().side.options.cold_cache;
  opening.data_offset = running.placement.data_offset;
  opening.profiled = assignment.job == Job::profile;
  ActiveSides active;
  active.forgives_delays =
      std::ranges::all_of(sides_, &ProbedSide::accounts) && !running.shares_cpus;
  if (active.forgives_delays) active.sharing = protocol::Sharing::one_cpu;
  running.active.clear();
  for (const std::size_t side : order) {
    Launch& launch = *running.launches.at(side);
    Attempt& attempt = assignment.attempts.at(side);
    const Clock::time_point begin = Clock::now();
    const protocol::Reply reply = launch.open(opening);
    attempt.set_up = Seconds(Clock::now() - begin).count();
    gpus_.count_processes(side, reply);
    if (reply.kind == protocol::Reply::Kind::skipped) {
      attempt.status = Status::skipped;
      attempt.reason = reply.reason;
      continue;
    }
    attempt.workload = reply.workload;
    running.active.emplace_back(side, reply);
    add_active_side(active, launch, sides_[side], reply);
    active.threshold = std::min(active.threshold,
                                experiment_.rules.threshold_for(assignment.name, reply.workload));
    active.turn_seconds =
        std::max(active.turn_seconds, own_turn_seconds(assignment.name, reply.workload));
    assignment.postponed = assignment.may_postpone && Seconds(attempt.set_up) > slow_set_up;
    if (assignment.postponed) break;
  }
  assignment.only_new_side_stretches =
      active.plain_loop && !std::ranges::all_of(sides_, &ProbedSide::accounts);
  return active;
}

Sampled RoundRunner::take_job(const Running& running, const ActiveSides& active,
                              Assignment& assignment) {
  if (active.is_one_call && assignment.job != Job::profile) {
    Sampling first_calls;
    for (const auto& [side, ready] : running.active)
      first_calls.turns.push_back({turn_in(ready, active)});
    return as_runs(std::move(first_calls));
  }
  const Seconds turn = turn_for(cases_, active);
  if (assignment.steps == 0) assignment.steps = calibrate(active, turn);
  const TurnPlan plan{assignment.steps, turn, experiment_.method.keep_throttled};
  if (assignment.job == Job::stretch) return take_stretch(active, plan, random_);
  if (assignment.job == Job::profile)
    return as_runs(take_profiled_turns(active, plan, assignment.profile_length, random_));

  // Where launches or set-ups are costly, a short round would be mostly those.
  double untimed = running.launch_share;
  for (const auto& attempt : assignment.attempts) untimed += attempt.second.set_up;
  const Seconds worth{std::min(0.5, untimed / 2 / static_cast<double>(active.launches.size()))};
  const Seconds length = std::max(round_length(cases_), worth);
  const Enough enough =
      round_to_within(active.threshold / 2, length, longest_round(length, assignment.rounds), turn);
  Sampled sampled = as_runs(take_turns(active, plan, enough, random_));
  if (!sampled.runs.empty()) {
    assignment.stretch_seconds =
        stretch_seconds(active, assignment.steps, timed_turn(sampled.sampling));
  }
  return sampled;
}

/// Each takes one step, which leaves behind whatever a later case may rely on.
void RoundRunner::run_earlier_cases(Running& running, const std::string& name) {
  for (const std::string& earlier : experiment_.method.cases_before(name)) {
    if (!running.opened.insert(earlier).second) continue;
    for (const auto& [side, launch] : running.launches) {
      if (sides_[side].has_case(earlier) &&
          launch->open({{}, earlier}).kind == protocol::Reply::Kind::ready)
        launch->close();
    }
  }
}

void RoundRunner::sample(Running& running, Assignment& assignment) {
  running.stage = Running::Stage::opening;
  run_earlier_cases(running, assignment.name);
  assignment.cases_before = running.opened.size();
  running.opened.insert(assignment.name);
  const ActiveSides active = open(running, assignment);
  running.stage = Running::Stage::sampling;
  if (assignment.postponed) {
    for (Launch* launch : active.launches) launch->close();
    return;
  }
  if (active.launches.empty()) return;

  Sampled sampled = take_job(running, active, assignment);
  gpus_.count_turns(sampled.sampling);
  set_up_votes_[assignment.name] += sampled.sampling.mostly_set_up ? 1 : -1;
  for (std::size_t i = 0; i < active.launches.size(); ++i) {
    const auto& [side, ready] = running.active[i];
    Attempt& attempt = assignment.attempts.at(side);
    Launch::Closing closing = active.launches[i]->close();
    attempt.by_rank = std::move(closing.by_rank);
    attempt.profiles = std::move(closing.profiles);
    attempt.background = active.forgives_delays ? closing.background : 0;
    take_share(attempt, sampled, i);
    attempt.other_runs = {ready.turn};
    if (ready.fixes_iterations) attempt.first_run = turn_in(ready, active);
    if (active.is_one_call) attempt.set_up -= total_of(ready.turn).seconds;
    count_iterations(attempt, ready.iterations_per_step);
    attempt.other_runs.push_back(closing.run);
    attempt.counters = stats::counters_in(attempt.turns.first);
    timeouts_.answered(side, active.launches[i]->longest_wait());
  }
}

}  // namespace lockstep
