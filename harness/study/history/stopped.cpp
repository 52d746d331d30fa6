#include "study/history/stopped.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "model/dates.hpp"
#include "study/history/grouping.hpp"

namespace lockstep {
namespace {

constexpr std::size_t min_missed = 3;

std::string latest_time(const RunList& runs) {
  std::string latest;
  for (const StoredRun* run : runs) latest = std::max(latest, run->entry.time);
  return latest;
}

std::optional<Stopped> by_faults(const RunGroup& group) {
  const std::string last = latest_time(group.runs);
  const auto missed = std::ranges::count_if(
      group.faults, [&](const StoredRun* fault) { return fault->entry.time > last; });
  if (missed == 0) return std::nullopt;
  return Stopped{
      {}, last, static_cast<std::size_t>(missed), group.faults.back()->entry.file->fault};
}

/// No more files come, while those of its neighbours do.
std::optional<Stopped> by_silence(const RunGroup& group, const std::vector<RunGroup>& all) {
  if (group.runs.size() < min_missed || !group.runs.back()->entry.file) return std::nullopt;
  const auto folder_of = [](const RunGroup& each) {
    return lasting_part(each.runs.back()->entry.file->path).parent_path().filename();
  };
  const std::string last = latest_time(group.runs);
  std::set<std::string> later_days;
  for (const RunGroup& other : all) {
    if (other.machine != group.machine || other.runs.empty() || !other.runs.back()->entry.file ||
        folder_of(other) != folder_of(group))
      continue;
    for (const StoredRun* run : other.runs) {
      if (run->entry.time.substr(0, 10) > last.substr(0, 10))
        later_days.insert(run->entry.time.substr(0, 10));
    }
  }
  if (later_days.size() < min_missed) return std::nullopt;
  // A weekly suite is not late after three days.
  const std::int64_t end = seconds_since_1970(last);
  const std::int64_t usual_gap =
      (end - seconds_since_1970(group.runs.front()->entry.time)) / (std::ssize(group.runs) - 1);
  if (seconds_since_1970(*later_days.rbegin() + "T23:59:59") - end <
      std::int64_t{min_missed} * usual_gap)
    return std::nullopt;
  return Stopped{{}, last, later_days.size(), "no more files came, though others did"};
}

std::vector<Stopped> by_absence(const RunGroup& group, const StoredRuns& stored,
                                const std::function<bool(const std::string&)>& is_selected) {
  constexpr double threshold_of_a_trifle = 0.1;  // A profile's smallest parts come and go.
  struct Presence {
    std::size_t runs = 0;
    std::size_t last = 0;
    std::size_t longest_gap = 0;
  };
  std::map<std::string_view, Presence> presences;
  for (std::size_t i = 0; i < group.runs.size(); ++i) {
    for (const StoredRun::Figure& figure : group.runs[i]->figures) {
      Presence& seen = presences[stored.cases[figure.key].first];
      if (seen.runs > 0) seen.longest_gap = std::max(seen.longest_gap, i - seen.last);
      seen.runs += figure.threshold < threshold_of_a_trifle ? 1 : 0;
      seen.last = i;
    }
  }
  std::map<std::size_t, Stopped, std::greater<>> by_last_run;
  for (const auto& [name, seen] : presences) {
    const std::size_t missed = group.runs.size() - 1 - seen.last;
    if (seen.runs < 2 || missed < std::max(min_missed, 2 * seen.longest_gap) ||
        !is_selected(std::string(name)))
      continue;
    by_last_run
        .try_emplace(
            seen.last,
            Stopped{
                {}, group.runs[seen.last]->entry.time, missed, "missing from its runs, or failing"})
        .first->second.cases.emplace_back(name);
  }
  const auto all = by_last_run | std::views::values;
  return {all.begin(), all.end()};
}

}  // namespace

std::vector<Stopped> stopped_in(const RunGroup& group, const std::vector<RunGroup>& all,
                                const StoredRuns& stored,
                                const std::function<bool(const std::string&)>& is_selected) {
  std::vector<Stopped> found = by_absence(group, stored, is_selected);
  std::optional<Stopped> whole = by_faults(group);
  if (!whole) whole = by_silence(group, all);
  if (whole) found.insert(found.begin(), std::move(*whole));
  return found;
}

}  // namespace lockstep
