#include "commands/history_study.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "build/git.hpp"
#include "commands/change_points.hpp"
#include "judge/change_points.hpp"
#include "measure/selection.hpp"
#include "results/history_folder.hpp"

namespace lockstep {
namespace {

constexpr double least_freedom_to_learn = 4;

/// One case at one revision.
struct Series {
  const PastFigure* latest = nullptr;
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
std::map<std::string, std::size_t> ancestry_of(const std::vector<PastRun>& runs) {
  std::set<std::string> commits;
  for (const PastRun& run : runs) commits.insert(run.commit);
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

/// A run whose commit git does not know stays after the run that was made before it. Returns how
/// many such there are.
std::size_t put_in_order(std::vector<PastRun>& runs) {
  std::ranges::stable_sort(runs, {}, &PastRun::time);
  const std::map<std::string, std::size_t> places = ancestry_of(runs);
  std::vector<std::pair<std::size_t, PastRun>> placed;
  std::size_t place = 0;
  std::size_t unknown = 0;
  const bool has_one_commit =
      std::ranges::adjacent_find(runs, std::not_equal_to(), &PastRun::commit) == runs.end();
  for (PastRun& run : runs) {
    if (places.contains(run.commit)) place = places.at(run.commit);
    unknown += !run.commit.empty() && !places.contains(run.commit) && !has_one_commit ? 1 : 0;
    placed.emplace_back(place, std::move(run));
  }
  std::ranges::stable_sort(placed, {}, [](const auto& each) { return each.first; });
  std::ranges::transform(placed, runs.begin(), [](auto& each) { return std::move(each.second); });
  return unknown;
}

std::vector<Series> series_in(const std::vector<PastRun>& runs,
                              const std::function<bool(const std::string&)>& is_selected) {
  std::map<std::pair<std::string_view, int>, Series> all;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const PastFigure& figure : runs[run].figures) {
      Series& series = all[{figure.name, figure.revision}];
      series.latest = &figure;
      series.runs.push_back(run);
      series.log_costs.push_back(std::log(figure.cost));
    }
  }
  std::vector<Series> selected;
  for (auto& each : all) {
    if (is_selected(each.second.latest->name)) selected.push_back(std::move(each.second));
  }
  return selected;
}

void find_changes(std::vector<Series>& all, double rate, const Settings& settings) {
  std::vector<stats::CaseRuns> cases(all.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    cases[i] = {all[i].log_costs, settings.threshold_for(all[i].latest->name)};
  std::vector<stats::Segmentation> found = stats::segment(cases, rate);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].found = std::move(found[i]);
}

Timeline timeline_of(const Series& series, std::size_t runs) {
  const PastFigure& latest = *series.latest;
  const Unit unit{"", latest.unit, latest.more_is_better, latest.scale};
  Timeline line{latest.name, latest.unit, {}, {}};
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
                   const Settings& settings) {
  constexpr std::size_t most_timelines = 24;
  std::vector<ChangePoint> moves;
  std::vector<double> drifts;
  find_changes(all, rate, settings);
  for (const Series& series : all) {
    const std::string& name = series.latest->name;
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
  for (PastRun& run : machine.runs) run.figures = {};
}

}  // namespace

History study_history(const fs::path& folder, const std::string& label, const Settings& settings) {
  History history;
  std::map<std::string, std::vector<PastRun>> by_machine;
  for (PastRun& run : read_history(folder, history.notes)) {
    if (label.empty() || run.label == label)
      by_machine[machine_of(run.fingerprint, run.label)].push_back(std::move(run));
  }
  if (by_machine.empty()) {
    history.notes.emplace_back(
        "Add some with --history on check or run, or with history --add FILE.");
    throw Error(ExitCode::absent,
                folder.string() + " holds no runs" + (label.empty() ? "" : " labelled " + label),
                join(history.notes, "\n"));
  }

  std::vector<std::vector<Series>> series;
  std::size_t tests = 0;
  std::size_t unplaced = 0;
  for (auto& [name, runs] : by_machine) {
    unplaced += put_in_order(runs);
    tests += series.emplace_back(series_in(runs, name_filter(settings))).size();
    history.machines.push_back({name, std::move(runs), 0, {}, {}, {}});
  }
  if (tests == 0)
    throw Error(ExitCode::usage,
                "--filter '" + settings.filter + "' matches no case of the history");
  for (std::size_t i = 0; i < series.size(); ++i) {
    study_machine(history.machines[i], series[i],
                  stats::false_change_rate / static_cast<double>(series.size()), settings);
  }
  if (unplaced > 0) {
    history.notes.push_back("Git here lacks the commits of " + counted(unplaced, "run") +
                            ", which go by their time. A full clone would order them by ancestry.");
  }
  return history;
}

Drifts learn_drifts(const fs::path& folder, const std::string& label, const Fingerprint& print) {
  constexpr std::ptrdiff_t most_runs = 200;  // A machine changes.
  std::vector<std::string> unread;
  std::vector<PastRun> runs = read_history(folder, unread);
  std::erase_if(runs, [machine = machine_of(print, label)](const PastRun& run) {
    return machine_of(run.fingerprint, run.label) != machine;
  });
  put_in_order(runs);
  runs.erase(runs.begin(), runs.end() - std::min(std::ssize(runs), most_runs));

  std::vector<Series> all = series_in(runs, [](const std::string&) { return true; });
  find_changes(all, stats::false_change_rate, {});
  Drifts drifts;
  for (const Series& series : all) {
    const std::string& name = series.latest->name;
    const stats::Estimate& scatter = series.found.scatter;
    if (scatter.degrees_of_freedom >= least_freedom_to_learn) drifts[name] = scatter;
  }
  return drifts;
}

}  // namespace lockstep
