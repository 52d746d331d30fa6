#include "study/history/stored_runs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "build/git.hpp"
#include "store/history_folder.hpp"

namespace lockstep {
namespace {

/// The order puts run9 before run10.
bool was_made_before(const StoredRun* first, const StoredRun* second) {
  const HistoryEntry& one = first->entry;
  const HistoryEntry& other = second->entry;
  if (one.time != other.time || !one.file || !other.file)
    return std::pair(one.time, one.file.has_value()) <
           std::pair(other.time, other.file.has_value());
  if (one.file->added != other.file->added) return one.file->added < other.file->added;
  return ::strverscmp(one.file->path.c_str(), other.file->path.c_str()) < 0;
}

}  // namespace

StoredRuns::StoredRuns(const fs::path& folder, const std::string& label) {
  notes = read_history(folder, [&](HistoryEntry entry) {
    if (label.empty() || entry.label == label) add(std::move(entry));
  });
  learn_ancestry();
}

void StoredRuns::add(HistoryEntry entry) {
  // Two jobs may have added it at once, or to two copies of the folder.
  if (entry.file && !imported_.insert(entry.file->id).second) return;
  std::vector<StoredRun::Figure> figures;
  for (const CaseRun& each : std::exchange(entry.run.cases, {})) {
    if (!each.is_measured()) continue;
    const Workload& workload = each.series.workload;
    const Unit& unit = workload.unit.value();
    const auto [key, is_new_case] =
        case_keys_.try_emplace({each.name, workload.revision}, cases.size());
    if (is_new_case) cases.push_back(key->first);
    const auto [unit_key, is_new_unit] =
        unit_keys_.try_emplace({unit.name, unit.scale, unit.more_is_better}, units.size());
    if (is_new_unit) units.push_back(unit);
    figures.push_back(
        {key->second, unit_key->second, workload.threshold, std::log(each.cost.typical)});
  }
  runs.push_back({std::move(entry), std::move(figures)});
}

void StoredRuns::learn_ancestry() {
  std::set<std::string> commits;
  for (const StoredRun& run : runs) commits.insert(run.entry.commit);
  commits.erase("");
  const auto repository = commits.size() > 1 ? Repository::holding({"."}) : std::nullopt;
  if (!repository) return;
  std::set<std::size_t> lengths;  // Files give their commits abbreviated.
  for (const std::string& commit : commits) lengths.insert(commit.size());
  std::vector<std::string> query = {"rev-list", "--date-order", "--reverse", "--ignore-missing"};
  query.append_range(commits);
  std::size_t place = 0;
  for (const std::string& commit : repository->ask(query).value_or(std::vector<std::string>())) {
    ++place;
    for (const std::size_t length : lengths) {
      if (commits.contains(commit.substr(0, length)))
        places_.emplace(commit.substr(0, length), place);
    }
  }
}

void StoredRuns::put_in_order(RunList& some) const {
  std::ranges::stable_sort(some, was_made_before);
  // A run whose commit git does not know stays after the run that was made before it.
  std::map<const StoredRun*, std::size_t> places;
  std::size_t place = 0;
  for (const StoredRun* run : some) {
    if (const auto known = places_.find(run->entry.commit); known != places_.end())
      place = known->second;
    places[run] = place;
  }
  std::ranges::stable_sort(some, {}, [&](const StoredRun* run) { return places.at(run); });
}

std::size_t StoredRuns::unplaced() const {
  return static_cast<std::size_t>(std::ranges::count_if(runs, [&](const StoredRun& run) {
    const HistoryEntry& entry = run.entry;
    return !entry.file && !entry.commit.empty() && entry.commit != runs.front().entry.commit &&
           !places_.contains(entry.commit);
  }));
}

}  // namespace lockstep
