// This is the part of WorkerDriver that runs one case's job in launches that have started.

#include <sched.h>

#include <algorithm>
#include <format>
#include <numeric>
#include <utility>

#include "model/rules.hpp"
#include "side/workers/shortened_runs.hpp"
#include "side/workers/worker_driver.hpp"
#include "stats/counters.hpp"

namespace lockstep {
namespace {

/// A first set-up that takes longer makes its case wait for the cheaper ones.
constexpr Seconds slow_set_up{1};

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
  if (active.on_gpu || side.spans_hosts()) active.sharing = protocol::Sharing::none;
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
    result.reason = std::format(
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

/// A job that tries a shortened run counts for nothing else, as it has used up the first call.
bool WorkerDriver::tries_shortening(const Running& running, const CaseJob& job) const {
  const auto is_on_host = [&](const auto& each) {
    return running.launches.contains(each.first) && sides_[each.first].gpu_arch.empty();
  };
  return job.length == RunLength::untried && experiment_.method.may_shorten_runs &&
         job.kind == JobKind::round && shortened_iterations(job.name) > 0 &&
         job.results.size() > 1 && std::ranges::all_of(job.results, is_on_host);
}

/// Gives false if the trial has changed nothing, so that the job can go on.
bool WorkerDriver::choose_length(const Running& running, CaseJob& job) {
  std::size_t shortened = 0;
  bool gains = false;
  job.sharing = protocol::Sharing::one_cpu;
  for (const auto& [side, ready] : running.active) {
    shortened += ready.is_shortened && ready.plain_loop ? 1 : 0;
    gains = gains || gains_from_shortening(job.name, ready);
    job.sharing = std::min(job.sharing, ready.sharing);
  }
  job.length = gains && shortened == job.results.size() ? RunLength::shortened : RunLength::whole;
  return shortened > 0 || running.active.size() < job.results.size();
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
  opening.seeks_hot_loop = running.saved_by_sharing < job.worth_of_hot_loop;
  opening.is_known_loop = job.length == RunLength::shortened;
  if (running.is_trying_length) opening.own_iterations = shortened_iterations(job.name);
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
  if (job.length == RunLength::shortened) return take_shortened_job(active, job, random_);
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
  job.cases_before = running.opened.size();
  running.opened.insert(job.name);
  running.is_trying_length = tries_shortening(running, job);
  const ActiveSides active = open(running, job);
  if (!experiment_.method.run_order.empty()) running.saved_by_sharing += Clock::now() - begin;
  running.stage = Running::Stage::sampling;
  if (job.postponed ||
      (std::exchange(running.is_trying_length, false) && choose_length(running, job))) {
    for (Launch* launch : active.launches) launch->close();
    if (!job.postponed) {
      for (auto& result : job.results) result.second = {};
    }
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
