#include "study/history/grouping.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "model/dates.hpp"

namespace lockstep {
namespace {

std::string machine_of(const HistoryEntry& entry) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : entry.run.fingerprint.hardware)
    parts.push_back(name == "cpus" ? value + " CPUs" : value);
  parts.push_back(describe(entry.run.fingerprint.shape));
  if (!entry.label.empty()) parts.push_back("labelled " + entry.label);
  return join(parts, ", ");
}

/// This says where a series of files comes from.
struct SeriesKey {
  std::string path;
  std::string host;
  std::string suite;
  bool is_vague = false;  ///< Its files have no name in common.

  auto operator<=>(const SeriesKey&) const = default;
};

using Lineages = std::map<const StoredRun*, SeriesKey>;

/// Its folder and name, wherever the archive was cloned to.
std::string tail_of(const fs::path& path) {
  return path.parent_path().filename() / path.filename();
}

/// A cluster's nodes are one machine, and so are containers, whose names are random.
std::string kind_of_host(const std::string& host) {
  return commit_in(host) == host ? "" : without_digits(host);
}

/// Numbered hosts are machines of their own after all, if they keep running on the same days.
void part_parallel_hosts(const RunList& runs, Lineages& lineages) {
  std::map<std::string, std::set<std::string>> hosts_by_day;
  std::set<std::string> hosts;
  for (const StoredRun* run : runs)
    hosts.insert(*hosts_by_day[run->entry.time.substr(0, 10)].insert(run->entry.file->host).first);
  const auto shared_days =
      std::ranges::count_if(hosts_by_day, [](const auto& day) { return day.second.size() > 1; });
  if (runs.size() < 3 * hosts.size() || 5 * shared_days < 4 * std::ssize(hosts_by_day)) return;
  for (const StoredRun* run : runs) lineages[run].host = run->entry.file->host;
}

/// A name that only one file has, such as slurm-123.out, names no series. Ever less of it is then
/// used.
Lineages lineages_of(RunList runs) {
  Lineages found;
  constexpr int levels = 5;
  for (int level = 0; level < levels; ++level) {
    std::map<SeriesKey, RunList> alike;
    for (const StoredRun* run : runs) {
      const ResultFile& file = *run->entry.file;
      const fs::path path = lasting_part(file.path);
      const std::array<std::string, levels> paths = {
          path, path.parent_path() / without_digits(path.filename()), without_digits(tail_of(path)),
          path.parent_path().filename(), ""};
      alike[{paths.at(static_cast<std::size_t>(level)), level < 2 ? kind_of_host(file.host) : "",
             file.suite, level > 2}]
          .push_back(run);
    }
    runs.clear();
    for (const auto& [lineage, some] : alike) {
      for (const StoredRun* run : some) found[run] = lineage;
      if (some.size() == 1) runs.push_back(some.front());
      if (!lineage.host.empty()) part_parallel_hosts(some, found);
    }
  }
  return found;
}

/// This holds runs that surely belong together.
struct Series {
  SeriesKey lineage;
  RunList runs{};
  std::set<std::uint32_t> cases{};
  std::string first{};  ///< These two times are of its lineage on any hardware.
  std::string last{};

  const HistoryEntry& sample() const { return runs.back()->entry; }
  fs::path path() const { return sample().file ? lasting_part(sample().file->path) : ""; }
};

std::vector<Series> strands_of(const RunList& runs) {
  RunList from_files = runs;
  std::erase_if(from_files, [](const StoredRun* run) { return !run->entry.file; });
  Lineages lineages = lineages_of(from_files);
  std::map<std::pair<std::string, SeriesKey>, Series> strands;
  std::map<SeriesKey, std::set<std::string>> times;
  for (const StoredRun* run : runs) {
    const SeriesKey lineage = run->entry.file ? lineages[run] : SeriesKey{"", "", "", true};
    Series& strand =
        strands.try_emplace({machine_of(run->entry), lineage}, Series{lineage}).first->second;
    strand.runs.push_back(run);
    for (const StoredRun::Figure& figure : run->figures) strand.cases.insert(figure.key);
    times[lineage].insert(run->entry.time);
  }
  std::vector<Series> all;
  for (Series& strand : strands | std::views::values) {
    std::ranges::stable_sort(strand.runs, {}, [](const StoredRun* run) { return run->entry.time; });
    const std::set<std::string>& own = times[strand.lineage];
    strand.first = strand.lineage.is_vague ? strand.runs.front()->entry.time : *own.begin();
    strand.last = strand.lineage.is_vague ? strand.sample().time : *own.rbegin();
    all.push_back(std::move(strand));
  }
  std::ranges::stable_sort(all, {}, [](const Series& strand) {
    return std::pair(strand.first, strand.lineage.is_vague);
  });
  return all;
}

/// Says how surely `later` carries `earlier` on, as after a folder was moved, or 0 if it does not.
int match_score(const Series& earlier, const Series& later) {
  const HistoryEntry& old_run = earlier.sample();
  const HistoryEntry& new_run = later.sample();
  const bool has_hardware = !old_run.run.fingerprint.hardware.empty();
  const bool is_same_machine = machine_of(old_run) == machine_of(new_run) ||
                               (!old_run.file && !has_hardware && old_run.label == new_run.label &&
                                old_run.run.fingerprint.shape == new_run.run.fingerprint.shape);
  if (!is_same_machine || std::ranges::none_of(later.cases, [&](std::uint32_t key) {
        return earlier.cases.contains(key);
      }))
    return 0;
  const bool has_same_name = tail_of(earlier.path()) == tail_of(later.path());
  const bool is_vague = earlier.lineage.is_vague || later.lineage.is_vague;
  if (earlier.last > later.first && !(has_same_name && is_vague)) return 0;
  const bool is_told = has_same_name || has_hardware || !new_run.label.empty();
  if (!is_vague && !(is_told && earlier.lineage.host == later.lineage.host)) return 0;
  if (has_same_name) return 3;
  return earlier.path().parent_path() == later.path().parent_path() ? 2 : 1;
}

std::vector<Series> joined(std::vector<Series> strands) {
  std::vector<Series> series;
  for (Series& strand : strands) {
    std::vector<int> kinships(series.size());
    std::ranges::transform(series, kinships.begin(),
                           [&](const Series& earlier) { return match_score(earlier, strand); });
    const auto best = std::ranges::max_element(kinships);
    if (best == kinships.end() || *best == 0 || std::ranges::count(kinships, *best) > 1) {
      series.push_back(std::move(strand));
      continue;
    }
    Series& earlier = series[static_cast<std::size_t>(best - kinships.begin())];
    earlier.runs.append_range(strand.runs);
    earlier.cases.merge(strand.cases);
    earlier.last = std::max(earlier.last, strand.last);
    if (!strand.lineage.is_vague) earlier.lineage = strand.lineage;
  }
  return series;
}

/// Gives a name as short as tells it from the others.
std::string suite_of(const Series& strand, const std::vector<Series>& all) {
  const SeriesKey& lineage = strand.lineage;
  const auto has_namesake = [&](const auto& differs) {
    return std::ranges::any_of(all, [&](const Series& other) {
      return tail_of(other.lineage.path) == tail_of(lineage.path) && differs(other.lineage);
    });
  };
  std::string suite =
      has_namesake([&](const SeriesKey& other) { return other.path != lineage.path; })
          ? lineage.path
          : tail_of(lineage.path);
  if (!lineage.suite.empty()) suite = lineage.suite;
  if (has_namesake([&](const SeriesKey& other) { return other.host != lineage.host; }) &&
      strand.sample().file)
    suite += " on " + strand.sample().file->host;
  return trim(suite);
}

/// Gives it to the group whose file of that name came last before it.
void place_fault(const StoredRun& fault,
                 std::map<std::string, std::map<std::string, std::size_t>>& groups_by_path,
                 std::vector<RunGroup>& groups) {
  const HistoryEntry& entry = fault.entry;
  const std::string name = tail_of(lasting_part(entry.file->path));
  auto& by_time = groups_by_path[entry.label + "/" + name];
  if (by_time.empty()) {
    by_time[entry.time] = groups.size();
    groups.push_back({entry.label.empty() ? "" : "labelled " + entry.label, name, {}});
  }
  const auto after = by_time.upper_bound(entry.time);
  groups[(after == by_time.begin() ? after : std::prev(after))->second].faults.push_back(&fault);
}

}  // namespace

std::string commit_in(const std::string& path) {
  static const RE2 word("([0-9A-Za-z]+)");
  static const RE2 hash("g?([0-9a-f]{7,40})");
  std::string last;
  std::string each;
  std::string digits;
  for (re2::StringPiece rest(path); RE2::FindAndConsume(&rest, word, &each);) {
    const bool is_hash = RE2::FullMatch(each, hash, &digits) && !without_digits(digits).empty() &&
                         without_digits(digits) != digits;
    if (is_hash) last = digits;
  }
  return last;
}

fs::path lasting_part(const fs::path& path) {
  static const RE2 loose_ends("^[-_. ]+|[-_. ]+$");
  std::string text = (path.parent_path() / path.stem()).string();
  for (std::string commit; !(commit = commit_in(text)).empty();)
    text = replace_all(text, commit, "");
  fs::path lasting;
  for (const fs::path& part : fs::path(without_times(text + "/."))) {
    std::string name = part;
    RE2::GlobalReplace(&name, loose_ends, "");
    if (!name.empty() && name != "/") lasting /= name;
  }
  return lasting;
}

std::string without_digits(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0; });
  return text;
}

std::vector<RunGroup> group_runs(const StoredRuns& stored) {
  RunList runs;
  RunList faults;
  for (const StoredRun& run : stored.runs)
    (run.entry.file && !run.entry.file->fault.empty() ? faults : runs).push_back(&run);
  std::vector<RunGroup> groups;
  std::map<std::string, std::map<std::string, std::size_t>> groups_by_path;
  const std::vector<Series> series = joined(strands_of(runs));
  for (const Series& strand : series) {
    for (const StoredRun* run : strand.runs) {
      const HistoryEntry& entry = run->entry;
      if (entry.file && !faults.empty())
        groups_by_path[entry.label + "/" + tail_of(lasting_part(entry.file->path))][entry.time] =
            groups.size();
    }
    stored.put_in_order(groups
                            .emplace_back(RunGroup{machine_of(strand.sample()),
                                                   suite_of(strand, series), strand.runs})
                            .runs);
  }
  std::ranges::stable_sort(faults, {}, [](const StoredRun* run) { return run->entry.time; });
  for (const StoredRun* fault : faults) place_fault(*fault, groups_by_path, groups);
  std::ranges::stable_sort(
      groups, {}, [](const RunGroup& group) { return std::pair(group.suite, group.machine); });
  return groups;
}

}  // namespace lockstep
