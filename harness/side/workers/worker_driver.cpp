#include "side/workers/worker_driver.hpp"

#include <algorithm>
#include <format>
#include <memory>
#include <set>

#include "base/text.hpp"
#include "side/layouts.hpp"

namespace lockstep {
namespace {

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
  return std::format("CPU {}{} of {}", replace_all(std::format("{:n}", rank.cpus), " ", ""),
                     rank.gpu.empty() ? "" : " and GPU " + rank.gpu, rank.host);
}

Driver::Abilities abilities_of_workers(const DriverSetup& setup) {
  const std::optional<LayoutCounts> layouts = layout_counts(setup.sides, setup.experiment.method);
  return {.moves_data = !setup.experiment.method.as_built,
          .moves_code = layouts.has_value(),
          .layouts = layouts.value_or(LayoutCounts())};
}

}  // namespace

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

std::vector<Status> WorkerDriver::run_whole(std::size_t side,
                                            const std::vector<std::string>& names) {
  const Side& own = sides_.at(side);
  std::vector<Status> statuses;
  try {
    Launch launch(own.launch, own.listen_address, own.launch.options.timeout);
    launch.await_ranks();
    protocol::Request opening;
    opening.cold_cache = own.launch.options.cold_cache;
    for (const std::string& name : names) {
      opening.case_name = name;
      const protocol::Reply ready = launch.open(opening);
      statuses.push_back(ready.kind == protocol::Reply::Kind::ready ? Status::measured
                                                                    : Status::skipped);
      if (statuses.back() != Status::measured) continue;
      run_as_if_alone(launch, ready);
      launch.close();
    }
    launch.quit();
    launch.await_end();
  } catch (const SideFailure&) {
    statuses.assign(names.size(), Status::failed);
  }
  return statuses;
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
  if (running.is_trying_length && running.stage == Stage::opening && !failure.hung()) {
    CaseJob& job = *at_stake.front();  // It may need all its iterations to pass its own check.
    job.length = RunLength::whole;
    for (auto& result : job.results) result.second = {};
    return;
  }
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
        result.reason = std::format("{} hung in {} cases in a row, so no more were tried\n{}",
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
    notes.emplace_back(std::format(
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
    LaunchSpec launched = launch_at(sides_, side, placement);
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
          ? std::format("{} has {} ranks and {} has {}", first.name, bindings_[0].size(),
                        other.name, bindings_[side].size())
          : std::format("rank {} runs on {} for {}, but on {} for {}",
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

}  // namespace lockstep
