#include "study/history/study.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <map>
#include <numbers>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "model/bisection.hpp"
#include "stats/change_points.hpp"
#include "study/history/stopped.hpp"

namespace lockstep {
namespace {

std::string name_run(const HistoryEntry& run) {
  const std::string day = run.time.substr(0, 10);
  if (run.commit.empty()) return run.time.ends_with("T00:00:00Z") ? day : run.time;
  return std::format("{}{} ({})", short_name(run.commit), run.dirty ? " with changes" : "", day);
}

/// Kokkos 4.5.1 is tagged 4.5.01, and from 5.0 on with no padding.
std::string kokkos_tag(const std::string& version) {
  std::vector<std::string> parts = split(version, '.');
  if (parts.size() == 3 && parts[2].size() == 1 && parts[0].size() == 1 && parts[0] < "5") {
    parts[2].insert(0, "0");
  }
  return shell_quote(join(parts, "."));
}

std::string bisect_command(const ChangePoint& point, const HistoryEntry& before,
                           const HistoryEntry& after) {
  const Movement& worst = point.cases.front();
  const std::string tail = " --filter " + shell_quote(pattern_for(worst.name)) +
                           (worst.cost_ratio < 1 ? " --faster" : "");
  if (!before.commit.empty() && !after.commit.empty() && before.commit != after.commit) {
    return std::format("lockstep bisect --repo . --good {} --bad {} --build {} {}{}",
                       short_name(before.commit), short_name(after.commit),
                       shell_quote(after.build.empty() ? "BUILD" : after.build),
                       after.flags.empty() ? "--command COMMAND" : after.flags, tail);
  }
  const auto kokkos = std::ranges::find(point.differences, "kokkos.version", &Difference::name);
  if (kokkos != point.differences.end()) {
    return std::format("lockstep bisect --kokkos KOKKOS --good {} --bad {}{}",
                       kokkos_tag(kokkos->old_value), kokkos_tag(kokkos->new_value), tail);
  }
  if (point.differences.empty()) return "";
  return std::format("lockstep bisect --environments LIST.toml {}{}",
                     after.flags.empty() ? "--command COMMAND" : after.flags, tail);
}

constexpr double min_freedom_to_learn = 4;

/// This is one case at one revision.
struct CaseHistory {
  std::string name;
  Workload workload;  ///< It is as the latest run has it.
  std::vector<std::size_t> runs{};
  std::vector<double> log_costs{};
  stats::Segmentation found{};
};

std::vector<CaseHistory> series_of(const RunList& runs, const StoredRuns& stored,
                                   const std::function<bool(const std::string&)>& is_selected) {
  std::map<std::uint32_t, std::pair<const StoredRun::Figure*, CaseHistory>> by_key;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const StoredRun::Figure& figure : runs[i]->figures) {
      auto& [latest, series] = by_key[figure.key];
      latest = &figure;
      series.runs.push_back(i);
      series.log_costs.push_back(figure.log_cost);
    }
  }
  std::vector<CaseHistory> selected;
  for (auto& [latest, series] : by_key | std::views::values) {
    const auto& [name, revision] = stored.cases[latest->key];
    series.name = name;
    series.workload = {revision, {}, stored.units[latest->unit], latest->threshold};
    if (is_selected(name)) selected.push_back(std::move(series));
  }
  std::ranges::sort(selected, {}, [](const CaseHistory& each) {
    return std::tie(each.name, each.workload.revision);
  });
  return selected;
}

void find_changes(std::vector<CaseHistory>& all, double rate, const Rules& rules) {
  std::vector<stats::CaseRuns> cases(all.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    cases[i] = {all[i].log_costs, rules.threshold_for(all[i].name, all[i].workload)};
  std::vector<stats::Segmentation> found = stats::segment(cases, rate);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].found = std::move(found[i]);
}

Timeline timeline_of(const CaseHistory& series, std::size_t runs) {
  const Unit& unit = series.workload.unit.value();
  Timeline line{series.name, unit.name, {}, {}};
  line.figures.resize(runs);
  line.levels.resize(runs);
  for (std::size_t i = 0; i < series.runs.size(); ++i) {
    line.figures[series.runs[i]] = unit.figure(std::exp(series.log_costs[i]));
    line.levels[series.runs[i]] = unit.figure(std::exp(series.found.levels[i]));
  }
  return line;
}

double largest_change(const CaseHistory& series) {
  double largest = 0;
  for (const stats::LevelChange& change : series.found.changes)
    largest = std::max(largest, std::abs(change.size));
  return largest;
}

/// Two runs that are back are too few for a jump of their own, but enough to doubt this one.
bool lasts(const CaseHistory& series, std::size_t from, double size) {
  const auto has_it = [&](double log_cost) {
    return (log_cost - series.found.levels[from]) / size > 0.5;
  };
  const bool is_sharp = std::abs(size) > 4 * series.found.scatter.standard_error ||
                        std::abs(size) > std::numbers::ln2;
  return has_it(series.found.levels.back()) &&
         (!is_sharp || std::ranges::any_of(std::span(series.log_costs).last(2), has_it));
}

void study_machine(MachineHistory& machine, std::vector<CaseHistory>& all, double rate,
                   const Rules& rules) {
  constexpr std::size_t max_timelines = 24;
  std::vector<ChangePoint> moves;
  std::vector<double> drifts;
  find_changes(all, rate, rules);
  for (const CaseHistory& series : all) {
    const std::string& name = series.name;
    for (const auto& [is_drift, from, to, size] : series.found.changes) {
      moves.push_back(
          {is_drift,
           {{name, std::exp(size), series.runs[from], series.runs[to], lasts(series, from, size)}},
           "",
           {},
           ""});
    }
    const stats::Estimate& scatter = series.found.scatter;
    if (scatter.degrees_of_freedom >= min_freedom_to_learn)
      drifts.push_back(scatter.standard_error);
  }
  machine.cases = all.size();
  if (!drifts.empty()) machine.drift = stats::median(drifts);
  machine.change_points = change_points_of(std::move(moves), machine.runs);
  std::ranges::stable_sort(all, std::greater(), largest_change);
  for (const CaseHistory& series : all | std::views::take(max_timelines)) {
    machine.timelines.push_back(timeline_of(series, machine.runs.size()));
  }
}

}  // namespace

std::vector<ChangePoint> change_points_of(std::vector<ChangePoint> moves,
                                          const std::vector<HistoryEntry>& runs) {
  std::ranges::stable_sort(moves, {},
                           [](const ChangePoint& move) { return rank_of(move.cases.front()); });
  std::vector<ChangePoint> change_points;
  for (ChangePoint& move : moves) {
    const Movement& moved = move.cases.front();
    const auto same = std::ranges::find_if(change_points, [&](const ChangePoint& known) {
      const Movement& first = known.cases.front();
      return known.is_drift == move.is_drift && first.from < moved.to && moved.from < first.to;
    });
    if (same == change_points.end()) {
      change_points.push_back(std::move(move));
    } else {
      same->cases.push_back(moved);
    }
  }
  for (ChangePoint& point : change_points) {
    const HistoryEntry& before = runs.at(point.cases.front().from);
    const HistoryEntry& after = runs.at(point.cases.front().to);
    point.title = std::format("{} between {} and {}", point.is_drift ? "Slow drift" : "A jump",
                              name_run(before), name_run(after));
    point.differences = differences(before.run.fingerprint, after.run.fingerprint);
    if (after.file && before.commit != after.commit) point.subject = after.file->subject;
    point.bisect = bisect_command(point, before, after);
  }
  std::ranges::stable_sort(change_points, std::greater(),
                           [](const ChangePoint& each) { return each.cases.front().to; });
  return change_points;
}

History study_history(const StoredRuns& stored, const std::vector<RunGroup>& groups,
                      const Selection& selection, const Rules& rules) {
  const auto is_selected = selection.matcher();
  std::vector<std::vector<CaseHistory>> series;
  std::size_t tests = 0;
  for (const RunGroup& group : groups)
    tests += series.emplace_back(series_of(group.runs, stored, is_selected)).size();

  History history{{}, stored.notes};
  for (std::size_t i = 0; i < groups.size(); ++i) {
    MachineHistory& machine = history.machines.emplace_back();
    machine.name = groups[i].machine;
    machine.suite = groups[i].suite;
    for (const StoredRun* run : groups[i].runs) machine.runs.push_back(run->entry);
    machine.stopped = stopped_in(groups[i], groups, stored, is_selected);
    if (series[i].empty()) continue;
    study_machine(machine, series[i],
                  stats::false_change_rate * static_cast<double>(series[i].size()) /
                      static_cast<double>(tests),
                  rules);
  }
  if (const std::size_t unplaced = stored.unplaced(); unplaced > 0) {
    history.notes.emplace_back(
        "Git here lacks the commits of " + counted(unplaced, "run") +
        ", which go by their time. A full clone would order them by ancestry.");
  }
  return history;
}

judge::Drifts learn_drifts(const fs::path& folder, HistoryEntry today) {
  constexpr std::ptrdiff_t max_runs = 200;  // A machine changes.
  StoredRuns stored(folder, today.label);
  if (today.file) today.file->id.clear();  // It may have been added before.
  stored.add(std::move(today));
  RunList runs;
  for (RunGroup& group : group_runs(stored)) {
    if (std::erase(group.runs, &stored.runs.back()) > 0) runs = std::move(group.runs);
  }
  runs.erase(runs.begin(), runs.end() - std::min(std::ssize(runs), max_runs));

  std::vector<CaseHistory> all = series_of(runs, stored, [](const std::string&) { return true; });
  find_changes(all, stats::false_change_rate, {});
  judge::Drifts drifts;
  for (const CaseHistory& series : all) {
    if (series.found.scatter.degrees_of_freedom >= min_freedom_to_learn)
      drifts[series.name] = series.found.scatter;
  }
  return drifts;
}

}  // namespace lockstep
