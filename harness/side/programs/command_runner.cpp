#include "side/programs/command_runner.hpp"

#include <algorithm>
#include <deque>

#include "side/programs/command_launch.hpp"

namespace lockstep {
namespace {

Attempt attempt_from(const CaseRun& reported) {
  Attempt attempt;
  attempt.status = reported.series.status;
  attempt.reason = reported.series.reason;
  attempt.workload = reported.series.workload;
  if (reported.series.status != Status::measured) return attempt;
  attempt.turns.first = {{{"step", {1, reported.cost.typical, reported.cost.phases}}}};
  return attempt;
}

void fill_in(std::size_t side, CommandLaunch& launch, const TimedProcess& run,
             const std::vector<Assignment*>& assignments) {
  Attempt failure;
  failure.status = Status::failed;
  failure.reason = "one launch did not report this case";
  std::map<std::string, Attempt> attempts;
  try {
    for (const CaseRun& each : launch.read(run).cases) attempts[each.name] = attempt_from(each);
  } catch (const Error& error) {
    failure.reason = error.full_text();
  }
  for (Assignment* assignment : assignments) {
    if (!assignment->attempts.contains(side)) continue;
    const auto found = attempts.find(assignment->name);
    assignment->attempts[side] = found == attempts.end() ? failure : found->second;
  }
}

}  // namespace

void CommandRunner::run(std::vector<std::size_t> alive, const Placement& /*placement*/,
                        const std::vector<Assignment*>& assignments,
                        const std::function<bool(const Assignment&)>& proceed) {
  std::vector<Assignment*> due = assignments;
  std::erase_if(due, [&](const Assignment* assignment) { return !proceed(*assignment); });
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
  for (Assignment* assignment : due) assignment->seconds = Seconds(Clock::now() - start).count();
}

}  // namespace lockstep
