#include "commands/history_study.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "build/git.hpp"
#include "commands/history_changes.hpp"
#include "judge/change_points.hpp"
#include "results/history_folder.hpp"

namespace lockstep {
namespace {

constexpr double least_freedom_to_learn = 4;

/// One case at one revision.
struct Series {
  std::string name;
  Workload workload;  ///< As the latest run has it.
  std::string latest_time;
  std::vector<std::size_t> runs;
  std::vector<double> log_costs;
  stats::Segmentation found;
};

std::string machine_of(const Fingerprint& print, const std::string& label) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : print.hardware)
    parts.push_back(name == "cpus" ? value + " CPUs" : value);
  parts.push_back(describe(print.shape));
  if (!label.empty()) parts.push_back("labelled " + label);
  return join(parts, ", ");
}

/// Each commit's place, with parents before their children.
std::map<std::string, std::size_t> ancestry_of(const std::vector<HistoryEntry>& runs) {
  std::set<std::string> commits;
  for (const HistoryEntry& run : runs) commits.insert(run.commit);
  commits.erase("");
  const auto repository = commits.size() > 1 ? Repository::holding({"."}) : std::nullopt;
  if (!repository) return {};
  std::vector<std::string> question = {"rev-list", "--date-order", "--reverse", "--ignore-missing"};
  question.insert(question.end(), commits.begin(), commits.end());
  std::map<std::string, std::size_t> places;
  for (const std::string& commit : repository->ask(question).value_or(std::vector<std::string>())) {
    if (commits.contains(commit)) places.emplace(commit, places.size() + 1);
  }
  return places;
}

/// A machine's runs, whose figures are filed by case as they are read.
class MachineRuns {
 public:
  void add(HistoryEntry entry) {
    for (CaseRun& each : std::exchange(entry.run.cases, {})) {
      Series& series = series_[each.name][each.series.workload.revision];
      if (series.runs.empty()) series.name = each.name;
      if (entry.time >= series.latest_time) {
        series.latest_time = entry.time;
        series.workload = std::move(each.series.workload);
      }
      series.runs.push_back(entries_.size());
      series.log_costs.push_back(std::log(each.cost.typical));
    }
    entries_.push_back(std::move(entry));
  }

  /// A run whose commit git does not know stays after the run that was made before it. Returns how
  /// many such there are.
  std::size_t put_in_order() {
    order_.resize(entries_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {},
                             [&](std::size_t i) { return std::string_view(entries_[i].time); });
    const std::map<std::string, std::size_t> ancestry = ancestry_of(entries_);
    const bool has_one_commit = std::ranges::adjacent_find(entries_, std::not_equal_to(),
                                                           &HistoryEntry::commit) == entries_.end();
    std::vector<std::size_t> places(entries_.size());
    std::size_t place = 0;
    std::size_t unknown = 0;
    for (const std::size_t i : order_) {
      const std::string& commit = entries_[i].commit;
      if (ancestry.contains(commit)) place = ancestry.at(commit);
      unknown += !commit.empty() && !ancestry.contains(commit) && !has_one_commit ? 1 : 0;
      places[i] = place;
    }
    std::ranges::stable_sort(order_, {}, [&](std::size_t i) { return places[i]; });
    return unknown;
  }

  void keep_latest(std::ptrdiff_t most) {
    order_.erase(order_.begin(), order_.end() - std::min(std::ssize(order_), most));
  }

  std::vector<HistoryEntry> entries() const {
    std::vector<HistoryEntry> ordered;
    ordered.reserve(order_.size());
    for (const std::size_t i : order_) ordered.push_back(entries_[i]);
    return ordered;
  }

  /// Their runs are indices of `entries`.
  std::vector<Series> series(const std::function<bool(const std::string&)>& is_selected) const {
    std::vector<std::optional<std::size_t>> new_index(entries_.size());
    for (std::size_t i = 0; i < order_.size(); ++i) new_index[order_[i]] = i;
    std::vector<Series> selected;
    for (const auto& [name, revisions] : series_) {
      if (!is_selected(name)) continue;
      for (const auto& [revision, as_read] : revisions) {
        std::vector<std::pair<std::size_t, double>> points;
        for (std::size_t i = 0; i < as_read.runs.size(); ++i) {
          if (const auto run = new_index[as_read.runs[i]])
            points.emplace_back(*run, as_read.log_costs[i]);
        }
        if (points.empty()) continue;
        std::ranges::sort(points);
        Series& ordered = selected.emplace_back(Series{name, as_read.workload, "", {}, {}, {}});
        std::ranges::copy(points | std::views::keys, std::back_inserter(ordered.runs));
        std::ranges::copy(points | std::views::values, std::back_inserter(ordered.log_costs));
      }
    }
    return selected;
  }

 private:
  std::vector<HistoryEntry> entries_;
  std::vector<std::size_t> order_;
  std::map<std::string, std::map<int, Series>> series_;
};

void find_changes(std::vector<Series>& all, double rate, const Rules& rules) {
  std::vector<stats::CaseRuns> cases(all.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    cases[i] = {all[i].log_costs, rules.threshold_for(all[i].name, all[i].workload)};
  std::vector<stats::Segmentation> found = stats::segment(cases, rate);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].found = std::move(found[i]);
}

Timeline timeline_of(const Series& series, std::size_t runs) {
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

double largest_change(const Series& series) {
  double largest = 0;
  for (const stats::LevelChange& change : series.found.changes)
    largest = std::max(largest, std::abs(change.size));
  return largest;
}

void study_machine(MachineHistory& machine, std::vector<Series>& all, double rate,
                   const Rules& rules) {
  constexpr std::size_t most_timelines = 24;
  std::vector<ChangePoint> moves;
  std::vector<double> drifts;
  find_changes(all, rate, rules);
  for (const Series& series : all) {
    const std::string& name = series.name;
    for (const auto& [is_drift, from, to, size] : series.found.changes) {
      moves.push_back(
          {is_drift, {{name, std::exp(size), series.runs[from], series.runs[to]}}, "", {}, ""});
    }
    const stats::Estimate& scatter = series.found.scatter;
    if (scatter.degrees_of_freedom >= least_freedom_to_learn)
      drifts.push_back(scatter.standard_error);
  }
  machine.cases = all.size();
  if (!drifts.empty()) machine.drift = stats::median(drifts);
  machine.change_points = change_points_of(std::move(moves), machine.runs);
  std::ranges::stable_sort(all, std::greater(), largest_change);
  for (const Series& series : all | std::views::take(most_timelines)) {
    machine.timelines.push_back(timeline_of(series, machine.runs.size()));
  }
}

}  // namespace

History study_history(const fs::path& folder, const std::string& label, const Selection& selection,
                      const Rules& rules) {
  History history;
  std::map<std::string, MachineRuns> by_machine;
  history.notes = read_history(folder, [&](HistoryEntry entry) {
    if (!label.empty() && entry.label != label) return;
    MachineRuns& runs = by_machine[machine_of(entry.run.fingerprint, entry.label)];
    runs.add(std::move(entry));
  });
  if (by_machine.empty()) {
    std::string next_step;
    for (const Note& note : history.notes) next_step += to_string(note) + "\n";
    throw Error(ExitCode::absent,
                folder.string() + " holds no runs" + (label.empty() ? "" : " labelled " + label),
                next_step + "Add some with --history on check or run, or with history --add FILE.");
  }

  std::vector<std::vector<Series>> series;
  std::size_t tests = 0;
  std::size_t unplaced = 0;
  for (auto& [name, runs] : by_machine) {
    unplaced += runs.put_in_order();
    tests += series.emplace_back(runs.series(selection.matcher())).size();
    history.machines.push_back({name, runs.entries(), 0, {}, {}, {}});
  }
  if (tests == 0)
    throw Error(ExitCode::usage,
                "--filter '" + selection.filter + "' matches no case of the history");
  for (std::size_t i = 0; i < series.size(); ++i) {
    study_machine(history.machines[i], series[i],
                  stats::false_change_rate / static_cast<double>(series.size()), rules);
  }
  if (unplaced > 0) {
    history.notes.emplace_back(
        "Git here lacks the commits of " + counted(unplaced, "run") +
        ", which go by their time. A full clone would order them by ancestry.");
  }
  return history;
}

judge::Drifts learn_drifts(const fs::path& folder, const std::string& label,
                           const Fingerprint& print) {
  constexpr std::ptrdiff_t most_runs = 200;  // A machine changes.
  MachineRuns runs;
  read_history(folder, [&, machine = machine_of(print, label)](HistoryEntry entry) {
    if (machine_of(entry.run.fingerprint, entry.label) == machine) runs.add(std::move(entry));
  });
  runs.put_in_order();
  runs.keep_latest(most_runs);

  std::vector<Series> all = runs.series([](const std::string&) { return true; });
  find_changes(all, stats::false_change_rate, {});
  judge::Drifts drifts;
  for (const Series& series : all) {
    const std::string& name = series.name;
    const stats::Estimate& scatter = series.found.scatter;
    if (scatter.degrees_of_freedom >= least_freedom_to_learn) drifts[name] = scatter;
  }
  return drifts;
}

}  // namespace lockstep
