#include "study/history/gate.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>

#include "model/dates.hpp"

namespace lockstep {
namespace {

const std::string& time_added(const StoredRun* run) {
  return run->entry.file ? run->entry.file->added : run->entry.time;
}

const std::string& time_made(const StoredRun* run) {
  return run->entry.time;
}

using TimeOf = const std::string&(const StoredRun*);

std::set<std::string> times_in(const RunGroup& group, TimeOf* time_of) {
  std::set<std::string> times;
  for (const RunList* runs : {&group.runs, &group.faults})
    std::ranges::transform(*runs, std::inserter(times, times.end()), time_of);
  return times;
}

std::int64_t latest_in(const std::vector<RunGroup>& groups, TimeOf* time_of) {
  std::int64_t latest = 0;
  for (const RunGroup& group : groups)
    latest = std::max(latest, seconds_since_1970(*times_in(group, time_of).rbegin()));
  return latest;
}

/// By their times, since runs that are added later may go between the others.
bool was_shown(const Movement& moved, const MachineHistory& now, const MachineHistory& earlier) {
  const auto span_of = [](const Movement& each, const MachineHistory& machine) {
    return std::minmax(machine.runs[each.from].time, machine.runs[each.to].time);
  };
  const auto [start, end] = span_of(moved, now);
  return std::ranges::any_of(
      earlier.change_points, [&, start = start, end = end](const ChangePoint& point) {
        return std::ranges::any_of(point.cases, [&](const Movement& known) {
          return known.name == moved.name && known.cost_ratio > 1 &&
                 span_of(known, earlier).first <= end && start <= span_of(known, earlier).second;
        });
      });
}

}  // namespace

std::vector<RunGroup> before_latest_runs(std::vector<RunGroup> groups) {
  constexpr std::int64_t day = std::int64_t{24} * 3600;
  const std::int64_t last_added = latest_in(groups, time_added);
  const std::int64_t last_made = latest_in(groups, time_made);
  for (RunGroup& group : groups) {
    const bool came_at_once = times_in(group, time_added).size() == 1;
    TimeOf* time_of = came_at_once ? time_made : time_added;
    const std::string latest = *times_in(group, time_of).rbegin();
    if (seconds_since_1970(latest) <= (came_at_once ? last_made : last_added) - day) continue;
    const auto is_latest = [&](const StoredRun* run) { return time_of(run) == latest; };
    std::erase_if(group.faults, is_latest);
    if (!came_at_once) {
      std::erase_if(group.runs, is_latest);
    } else if (!group.runs.empty() && is_latest(group.runs.back())) {
      group.runs.pop_back();
    }
  }
  return groups;
}

void mark_news(History& history, const History& earlier) {
  history.is_gate = true;
  for (std::size_t i = 0; i < history.machines.size(); ++i) {
    MachineHistory& now = history.machines[i];
    const MachineHistory& before = earlier.machines.at(i);
    for (ChangePoint& point : now.change_points) {
      for (Movement& moved : point.cases)
        moved.is_new = moved.cost_ratio > 1 && moved.lasts && !was_shown(moved, now, before);
    }
    for (Stopped& stopped : now.stopped) {
      stopped.is_new =
          !stopped.last_result.empty() &&
          !std::ranges::contains(before.stopped, stopped.last_result, &Stopped::last_result);
    }
  }
}

}  // namespace lockstep
