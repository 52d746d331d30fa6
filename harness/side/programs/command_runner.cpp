#include "side/programs/command_runner.hpp"

#include <algorithm>
#include <deque>

#include "side/programs/command_launch.hpp"

namespace lockstep {
namespace {

SideResult attempt_from(const CaseRun& reported) {
  SideResult result;
  result.status = reported.series.status;
  result.reason = reported.series.reason;
  result.workload = reported.series.workload;
  if (reported.series.status != Status::measured) return result;
  result.turns.first = {{{"step", {1, reported.cost.typical, reported.cost.phases}}}};
  return result;
}

void fill_in(std::size_t side, CommandLaunch& launch, const TimedProcess& run,
             const std::vector<CaseJob*>& jobs) {
  SideResult failure;
  failure.status = Status::failed;
  failure.reason = "one launch did not report this case";
  std::map<std::string, SideResult> results;
  try {
    for (const CaseRun& each : launch.read(run).cases) results[each.name] = attempt_from(each);
  } catch (const Error& error) {
    failure.reason = error.full_text();
  }
  for (CaseJob* job : jobs) {
    if (!job->results.contains(side)) continue;
    const auto found = results.find(job->name);
    job->results[side] = found == results.end() ? failure : found->second;
  }
}

}  // namespace

void CommandRunner::run(std::vector<std::size_t> alive, const Placement& /*placement*/,
                        const std::vector<CaseJob*>& jobs,
                        const std::function<bool(const CaseJob&)>& proceed) {
  std::vector<CaseJob*> due = jobs;
  std::erase_if(due, [&](const CaseJob* job) { return !proceed(*job); });
  if (due.empty()) return;

  const Clock::time_point start = Clock::now();
  launch_order_.arrange(alive, random_);
  std::deque<CommandLaunch> launches;
  std::vector<Command> commands;
  commands.reserve(alive.size());
  for (const std::size_t side : alive) {
    commands.push_back(launches.emplace_back(sides_[side].side, sides_[side].figure).command());
  }
  const LaunchOptions& options = sides_.front().side.options;
  const Seconds timeout = options.command_timeout;
  std::vector<TimedProcess> sliced;
  if (options.time_slice) sliced = run_in_slices(commands, timeout, random_);
  for (std::size_t i = 0; i < alive.size(); ++i) {
    const TimedProcess run =
        sliced.empty() ? run_timed(commands[i], timeout) : std::move(sliced[i]);
    fill_in(alive[i], launches[i], run, due);
  }
  for (CaseJob* job : due) job->seconds = Seconds(Clock::now() - start).count();
}

}  // namespace lockstep
