#include "side/workers/worker_driver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "model/rules.hpp"
#include "stats/counters.hpp"

namespace lockstep {
namespace {

/// A first set-up that takes longer makes its case wait for the cheaper ones.
constexpr Seconds slow_set_up{1};

/// Cases whose loops have moved by different amounts cannot share a launch. So a loop is sought
/// only if a launch of its own would cost the case no more than this.
constexpr Seconds cheap_launch{0.1};

Seconds turn_for(std::size_t cases, const ActiveSides& active) {
  if (active.turn_seconds > 0) return Seconds(active.turn_seconds);
  // Short turns give a round a firm median. But a long run that is made of turns pays for each.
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

std::string describe_binding(const protocol::Hello& rank) {
  return fmt::format("CPU {}{} of {}", fmt::join(rank.cpus, ","),
                     rank.gpu.empty() ? "" : " and GPU " + rank.gpu, rank.host);
}

void add_active_side(ActiveSides& active, Launch& launch, const Side& side,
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
  active.min_time = std::max(active.min_time, ready.min_time);
  active.fixed_steps = std::max(active.fixed_steps, ready.fixed_steps / ready.iterations_per_step);
  // Slots of time follow one host's clock, and do not pause a GPU.
  const bool on_one_host =
      std::ranges::count(side.hosts, side.hosts.front()) == std::ssize(side.hosts);
  if (active.on_gpu || !on_one_host) active.sharing = protocol::Sharing::none;
}

/// Until here, all that was counted is steps.
void count_iterations(SideResult& result, std::int64_t iterations_per_step) {
  const auto count = [&](Turn& turn) {
    for (auto& stratum : turn) stratum.second.iterations *= iterations_per_step;
  };
  for (Turns* turns : {&result.turns.first, &result.turns.whole, &result.other_runs})
    std::ranges::for_each(*turns, count);
  count(result.first_run);
  for (protocol::RankReport& report : result.profiles) report.counted_steps *= iterations_per_step;
  for (double& seconds : result.by_rank.seconds) {
    seconds /= static_cast<double>(iterations_per_step);
  }
}

void take_share(SideResult& result, Sampled& sampled, std::size_t index) {
  result.throttled_turns = sampled.sampling.dropped;
  result.throttled_out = sampled.runs.empty();
  result.status = result.throttled_out ? Status::failed : Status::measured;
  if (result.throttled_out) {
    result.reason = fmt::format(
        "the GPU stayed throttled ({}) for {:g} s\nTo time it as it is, add --keep-throttled.",
        sampled.sampling.throttling, throttling_patience.count());
  } else {
    result.turns = std::move(sampled.runs[index]);
  }
}

Sampled as_runs(Sampling sampling) {
  Sampled sampled{std::move(sampling), {}};
  for (const Turns& turns : sampled.sampling.turns) sampled.runs.push_back({turns, {}});
  return sampled;
}

Driver::Abilities abilities_of_workers(const DriverSetup& setup) {
  const bool moves = !setup.experiment.method.as_built;
  const auto count = [](const Side& side) { return static_cast<int>(side.layouts.all.size()); };
  const auto [fewest, most] = std::ranges::minmax_element(setup.sides, {}, count);
  if (!moves || count(*fewest) == 0) return {.moves_data = moves};
  return {.moves_data = true, .moves_code = true, .layouts = {count(*fewest), count(*most)}};
}

/// Gives what the slowest side's quickest turn took.
Seconds timed_turn(const Sampling& sampling) {
  double slowest = 0;
  for (const Turns& turns : sampling.turns) {
    const auto seconds = [](const Turn& turn) { return total_of(turn).seconds; };
    slowest = std::max(slowest, seconds(std::ranges::min(turns, {}, seconds)));
  }
  return Seconds(slowest);
}

}  // namespace

/// This holds the launches of one call to run, and how far they have come.
struct WorkerDriver::Running {
  enum class Stage { starting, opening, sampling, ending };

  Placement placement;
  Launches launches{};
  Stage stage = Stage::starting;
  bool shares_cpus = false;
  double launch_share = 0;      ///< Each case is charged these seconds of the start.
  Seconds saved_by_sharing{0};  ///< The next case would take this much longer in its own launch.

  /// These are the sides that run the open case, and what each said when it was ready.
  std::vector<std::pair<std::size_t, protocol::Reply>> active{};
  std::set<std::string> opened{};  ///< These are the cases that these launches have set up.
};

WorkerDriver::WorkerDriver(DriverSetup setup)
    : Driver(abilities_of_workers(setup), setup.seed),
      sides_(std::move(setup.sides)),
      cases_(setup.cases),
      experiment_(std::move(setup.experiment)),
      timeouts_(sides_.front().launch.options.timeout) {}

std::unique_ptr<Driver> make_worker_driver(DriverSetup setup) {
  return std::make_unique<WorkerDriver>(std::move(setup));
}

void WorkerDriver::touch_cases(std::size_t side, const std::vector<std::string>& names,
                               Clock::time_point deadline) {
  const Side& own = sides_.at(side);
  std::size_t next = 0;
  const auto touch_until = [&](std::size_t end) {
    Launch launch(own.launch, own.listen_address, own.launch.options.timeout);
    launch.await_ranks();
    while (next < end && Clock::now() < deadline) {
      if (launch.open({{}, names[next++]}).kind == protocol::Reply::Kind::ready) launch.close();
    }
    launch.quit();
    launch.await_end();
  };
  const auto fails_again = [&](std::size_t first) {
    const std::size_t end = std::exchange(next, first);
    try {
      touch_until(end);
    } catch (const SideFailure&) {
      next = end;
      return true;
    }
    return false;
  };
  do {  // After a crash, a new launch goes on with the next case.
    const std::size_t first = next;
    try {
      touch_until(names.size());
      return;
    } catch (const SideFailure& failure) {
      if (failure.hung() || next == first) return;
      if (!fails_again(first)) throw;  // No measurement would see this crash.
    }
  } while (next < names.size());
}

void WorkerDriver::run(std::vector<std::size_t> alive, const Placement& placement,
                       const std::vector<CaseJob*>& jobs, const Proceed& proceed) {
  if (jobs.empty()) return;
  // Who starts first may get the better memory.
  (jobs.front()->kind == JobKind::round ? launch_order_ : other_launch_order_)
      .arrange(alive, random_);
  Running running{placement};
  std::vector<CaseJob*> at_stake = jobs;
  try {
    const Clock::time_point starting = Clock::now();
    start(running, alive);
    const double start_seconds = Seconds(Clock::now() - starting).count();
    running.launch_share = start_seconds / static_cast<double>(jobs.size());
    running.saved_by_sharing = Seconds(start_seconds - running.launch_share);
    std::vector<CaseJob*> sampled;
    for (CaseJob* job : jobs) {
      if (!proceed(*job)) continue;
      at_stake = {job};
      const Clock::time_point begin = Clock::now();
      sample(running, *job);
      job->seconds += Seconds(Clock::now() - begin).count();
      sampled.push_back(job);
    }
    at_stake = sampled;
    running.stage = Running::Stage::ending;
    const Clock::time_point ending = Clock::now();
    for (const auto& [side, launch] : running.launches) {
      overhead_ += launch->overhead();
      launch->quit();
    }
    for (const auto& [side, launch] : running.launches) launch->await_end();
    launch_seconds_ = start_seconds + Seconds(Clock::now() - ending).count();
    overhead_.launch_seconds += launch_seconds_;
  } catch (const SideFailure& failure) {
    blame(running, failure, at_stake);
  }
}

void WorkerDriver::blame(const Running& running, const SideFailure& failure,
                         const std::vector<CaseJob*>& at_stake) {
  using Stage = Running::Stage;
  for (const auto& [side, launch] : running.launches) {
    if (!failure.is_of(launch->group())) continue;
    SideResult result;
    result.status = Status::failed;
    result.reason = failure.full_text();
    result.has_hung = failure.hung();
    result.maybe_crowded =
        running.launches.size() > 1 &&
        (running.stage == Stage::starting || (running.stage == Stage::opening && !failure.hung()));
    result.is_fatal =
        running.stage == Stage::starting || (running.stage == Stage::ending && failure.hung());
    if (failure.hung()) {
      lost_seconds_ += launch->group().timeout().count();
      if (timeouts_.hung(side) && !result.is_fatal) {
        result.is_fatal = true;
        result.reason = fmt::format("{} hung in {} cases in a row, so no more were tried\n{}",
                                    sides_[side].launch.name, Timeouts::max_hangs_in_a_row,
                                    "Mend the first of them, or raise --timeout.");
      }
    }
    for (CaseJob* job : at_stake) {
      if (job->results.contains(side)) job->results[side] = result;
    }
  }
}

Notes WorkerDriver::notes() const {
  Notes notes = gpus_.notes();
  if (!start_up_.note().empty()) notes.emplace_back(start_up_.note());
  if (!binding_note_.empty()) notes.emplace_back(binding_note_);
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

void WorkerDriver::start(Running& running, const std::vector<std::size_t>& alive) {
  gpus_.begin_round();
  const auto spawn = [&, &placement = running.placement](std::size_t side) {
    const Side& probed = sides_[side];
    LaunchSpec launched =
        placement.layout
            ? laid_out(probed.launch,
                       probed.layouts.all[placement.layout_for(side) % probed.layouts.all.size()])
            : probed.launch;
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
    bindings_[side].resize(ranks.size());
    std::ranges::transform(ranks, bindings_[side].begin(), describe_binding);
  }
  for (const std::size_t side : alive) check_binding(side);
}

void WorkerDriver::check_binding(std::size_t side) {
  if (!bindings_.contains(0) || bindings_[side] == bindings_[0]) return;
  const auto [theirs, ours] = std::ranges::mismatch(bindings_[0], bindings_[side]);
  const LaunchSpec& first = sides_.front().launch;
  const LaunchSpec& other = sides_[side].launch;
  const std::string difference =
      bindings_[0].size() != bindings_[side].size()
          ? fmt::format("{} has {} ranks and {} has {}", first.name, bindings_[0].size(),
                        other.name, bindings_[side].size())
          : fmt::format("rank {} runs on {} for {}, but on {} for {}",
                        theirs - bindings_[0].begin(), *theirs, first.name, *ours, other.name);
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
  binding_note_ = "The sides are placed differently: " + difference + ".";
}

ActiveSides WorkerDriver::open(Running& running, CaseJob& job) {
  std::vector<std::size_t> order;
  for (const auto& entry : job.results) {
    if (running.launches.contains(entry.first)) order.push_back(entry.first);
  }
  if (job.kind == JobKind::round) {
    job.set_up_order.arrange(order, random_);
  } else {
    std::ranges::shuffle(order, random_);
  }

  protocol::Request opening;
  opening.case_name = job.name;
  opening.first_cpu = std::uniform_int_distribution(0, CPU_SETSIZE - 1)(random_);
  opening.cold_cache = sides_.front().launch.options.cold_cache;
  opening.profiled = job.kind == JobKind::profile;
  opening.seeks_hot_loop = job.seeks_hot_loop;
  ActiveSides active;
  active.subtracts_run_queue_delay = !running.shares_cpus;
  if (active.subtracts_run_queue_delay) active.sharing = protocol::Sharing::one_cpu;
  running.active.clear();
  for (const std::size_t side : order) {
    Launch& launch = *running.launches.at(side);
    SideResult& result = job.results.at(side);
    const Clock::time_point begin = Clock::now();
    opening.data_offset = running.placement.data_offset_for(side, job.data_shifts);
    const protocol::Reply reply = launch.open(opening);
    result.set_up = Seconds(Clock::now() - begin).count();
    gpus_.count_processes(side, reply);
    if (reply.kind == protocol::Reply::Kind::skipped) {
      result.status = Status::skipped;
      result.reason = reply.reason;
      continue;
    }
    result.workload = reply.workload;
    running.active.emplace_back(side, reply);
    add_active_side(active, launch, sides_[side], reply);
    active.threshold =
        std::min(active.threshold, experiment_.rules.threshold_for(job.name, reply.workload));
    active.turn_seconds = std::max(active.turn_seconds, own_turn_seconds(job.name, reply.workload));
    job.postponed = job.may_postpone && Seconds(result.set_up) > slow_set_up;
    if (job.postponed) break;
  }

  return active;
}

Sampled WorkerDriver::take_job(const Running& running, const ActiveSides& active, CaseJob& job) {
  if (active.is_one_call && job.kind != JobKind::profile) {
    Sampling first_calls;
    for (const auto& [side, ready] : running.active)
      first_calls.turns.push_back({turn_in(ready, active)});
    return as_runs(std::move(first_calls));
  }
  const Seconds turn = turn_for(cases_, active);
  if (job.steps == 0) job.steps = calibrate(active, turn);
  const TurnPlan plan{job.steps, turn, experiment_.method.keep_throttled};
  if (job.kind == JobKind::long_run) return take_long_run(active, plan, random_);
  if (job.kind == JobKind::profile)
    return as_runs(take_profiled_turns(active, plan, job.profile_length, random_));

  // Where launches or set-ups are costly, a short round would be mostly those.
  double untimed = running.launch_share;
  for (const auto& result : job.results) untimed += result.second.set_up;
  const Seconds worth{std::min(0.5, untimed / 2 / static_cast<double>(active.launches.size()))};
  const Seconds length = std::max(round_length(cases_), worth);
  // Where launches differ by more than a round's own error, more rounds tell more than longer ones.
  const double error = std::max(active.threshold, job.scatter) / 2;
  const Enough enough = round_to_within(error, length, longest_round(length, job.rounds), turn);
  Sampled sampled = as_runs(take_turns(active, plan, until_loops_are_found(enough, turn), random_));
  if (!sampled.runs.empty()) {
    job.long_run_seconds = long_run_seconds(active, job.steps, timed_turn(sampled.sampling));
  }
  return sampled;
}

/// Each takes one step, which leaves behind whatever a later case may rely on.
void WorkerDriver::run_earlier_cases(Running& running, const std::string& name) {
  for (const std::string& earlier : experiment_.method.cases_before(name)) {
    if (!running.opened.insert(earlier).second) continue;
    for (const auto& [side, launch] : running.launches) {
      if (sides_[side].has_case(earlier) &&
          launch->open({{}, earlier}).kind == protocol::Reply::Kind::ready)
        launch->close();
    }
  }
}

void WorkerDriver::sample(Running& running, CaseJob& job) {
  running.stage = Running::Stage::opening;
  const Clock::time_point begin = Clock::now();
  run_earlier_cases(running, job.name);
  job.seeks_hot_loop = job.seeks_hot_loop && running.saved_by_sharing < cheap_launch;
  job.cases_before = running.opened.size();
  running.opened.insert(job.name);
  const ActiveSides active = open(running, job);
  if (!experiment_.method.run_order.empty()) running.saved_by_sharing += Clock::now() - begin;
  running.stage = Running::Stage::sampling;
  if (job.postponed) {
    for (Launch* launch : active.launches) launch->close();
    return;
  }
  if (active.launches.empty()) return;

  Sampled sampled = take_job(running, active, job);
  gpus_.count_turns(sampled.sampling);
  set_up_votes_[job.name] += sampled.sampling.mostly_set_up ? 1 : -1;
  for (std::size_t i = 0; i < active.launches.size(); ++i) {
    const auto& [side, ready] = running.active[i];
    SideResult& result = job.results.at(side);
    Launch::Closing closing = active.launches[i]->close();
    result.by_rank = std::move(closing.by_rank);
    result.profiles = std::move(closing.profiles);
    result.hot_loop = std::move(closing.hot_loop);
    result.background = active.subtracts_run_queue_delay ? closing.background : 0;
    take_share(result, sampled, i);
    result.other_runs = {ready.turn};
    if (ready.fixes_iterations) result.first_run = turn_in(ready, active);
    if (active.is_one_call) result.set_up -= total_of(ready.turn).seconds;
    count_iterations(result, ready.iterations_per_step);
    result.other_runs.push_back(closing.run);
    result.counters = stats::counters_in(result.turns.first);
    timeouts_.answered(side, active.launches[i]->longest_wait());
  }
}

}  // namespace lockstep
