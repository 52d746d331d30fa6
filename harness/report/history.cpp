
#include <algorithm>
#include <format>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/conclusion.hpp"
#include "report/differences.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t max_listed = 15;
constexpr std::size_t max_detailed = 3;
constexpr std::size_t max_on_page = 60;

struct PlacedChange {
  const MachineHistory* machine;
  const ChangePoint* point;
  const Movement* worst;
};

std::vector<PlacedChange> largest_first(const History& history) {
  std::vector<PlacedChange> all;
  for (const MachineHistory& machine : history.machines) {
    for (const ChangePoint& point : machine.change_points) {
      if (!point.cases.empty())
        all.push_back({&machine, &point, &*std::ranges::min_element(point.cases, {}, rank_of)});
    }
  }
  std::ranges::stable_sort(all, {},
                           [](const PlacedChange& change) { return rank_of(*change.worst); });
  return all;
}

std::string whole_name(const MachineHistory& machine) {
  return machine.suite + (machine.suite.empty() || machine.name.empty() ? "" : ": ") + machine.name;
}

std::string short_name_of(const MachineHistory& machine, const History& history) {
  const bool tells = !machine.suite.empty() && std::ranges::count(history.machines, machine.suite,
                                                                  &MachineHistory::suite) == 1;
  return tells ? machine.suite : whole_name(machine);
}

std::string day_of(const MachineHistory& machine, std::size_t run) {
  return machine.runs.at(run).time.substr(0, 10);
}

std::vector<double> with_gaps(const std::vector<std::optional<double>>& figures) {
  std::vector<double> all(figures.size());
  std::ranges::transform(figures, all.begin(),
                         [](const auto& figure) { return figure.value_or(0); });
  return all;
}

Chart chart_of(const Timeline& line, const MachineHistory& machine) {
  Chart chart{line.name,
              line.unit,
              {},
              {{with_gaps(line.figures), "dots"}, {with_gaps(line.levels), "level"}}};
  const bool is_dated = !machine.suite.empty();
  for (const HistoryEntry& run : machine.runs) {
    chart.labels.push_back(run.commit.empty() || is_dated ? run.time.substr(0, 10)
                                                          : run.commit.substr(0, 7));
  }
  for (const ChangePoint& point : machine.change_points) {
    for (const Movement& moved : point.cases) {
      if (moved.name != line.name) continue;
      chart.shades.push_back(
          {static_cast<double>(moved.from) + 0.5, static_cast<double>(moved.to) - 0.5,
           verdict_of(moved),
           format_change(moved.cost_ratio) + " time" + (point.is_drift ? ", drifting" : "")});
    }
  }
  return chart;
}

TableCell state_of(const Movement& moved, const History& history) {
  const std::string age = moved.lasts ? std::string(to_string(verdict_of(moved))) : "undone";
  const std::string word = moved.is_new ? "new" : age;
  const bool counts = history.is_gate ? moved.is_new : moved.lasts;
  return TableCell::in_color(word, counts ? std::optional(verdict_of(moved)) : std::nullopt);
}

Section overview_section(const std::vector<PlacedChange>& changes, const History& history) {
  Section section{"steps", "The largest changes", "(lasting slowdowns first)"};
  Table table{"><<<`", {"time", "", "between", "and", "case"}, "change"};
  for (const auto& [machine, point, worst] : changes) {
    table.add({format_change(worst->cost_ratio), state_of(*worst, history),
               day_of(*machine, worst->from), day_of(*machine, worst->to), worst->name},
              table.rows.size() < max_listed ? Detail::summary : Detail::folded);
    std::vector<std::string> remarks;
    if (point->is_drift) remarks.emplace_back("as slow drift");
    if (point->cases.size() > 1)
      remarks.push_back("with " + counted(point->cases.size() - 1, "more case"));
    if (history.machines.size() > 1) remarks.push_back("in " + short_name_of(*machine, history));
    table.add_remark(join(remarks, ", "));
  }
  section.add(std::move(table));
  if (changes.size() > max_listed)
    section.add_item("and " + counted(changes.size() - max_listed, "more change") +
                         "; --html and --json have them all.",
                     Detail::summary);
  return section;
}

Section change_section(const PlacedChange& change, const History& history, Detail detail) {
  constexpr std::size_t max_movements = 6;
  const ChangePoint& point = *change.point;
  Section section{"change", point.title};
  if (history.machines.size() > 1)
    section.add_item("In " + whole_name(*change.machine) + ".", detail);
  const std::vector<Timeline>& lines = change.machine->timelines;
  if (const auto line = std::ranges::find(lines, change.worst->name, &Timeline::name);
      line != lines.end())
    section.add(chart_of(*line, *change.machine));
  Table table{"`><", {"case", "time", ""}};
  for (const Movement& moved : point.cases) {
    table.add({moved.name, format_change(moved.cost_ratio), state_of(moved, history)},
              table.rows.size() < max_movements ? detail : Detail::folded);
  }
  section.add(std::move(table));
  if (point.cases.size() > max_movements)
    section.add_item("and " + counted(point.cases.size() - max_movements, "more case") +
                         ", which --html and --json list.",
                     detail);
  if (!point.subject.empty())
    section.add_item("The later commit is '" + point.subject + "'.", detail);
  section.add_item(point.differences.empty()
                       ? "No recorded version or setting changed."
                       : "Meanwhile, " + describe_differences(point.differences) + ".",
                   detail);
  for (const auto& [name, before, after] : point.differences) {
    section.add(Paragraph{std::format("{} -> {}", before, after), Paragraph::Kind::property,
                          Detail::page, name});
  }
  if (!point.bisect.empty()) section.add(CodeBlock{point.bisect, detail, true});
  return section;
}

std::string what_stopped(const Stopped& stopped, const MachineHistory& machine,
                         const History& history) {
  if (stopped.cases.empty()) return short_name_of(machine, history);
  return stopped.cases.front() +
         (stopped.cases.size() > 1 ? " and " + counted(stopped.cases.size() - 1, "more case") : "");
}

Section stopped_section(const History& history) {
  std::vector<std::pair<const Stopped*, const MachineHistory*>> all;
  for (const MachineHistory& machine : history.machines) {
    for (const Stopped& stopped : machine.stopped) all.emplace_back(&stopped, &machine);
  }
  std::ranges::stable_sort(all, std::greater(), [](const auto& each) {
    return std::tuple(each.first->is_new, each.first->cases.empty(), each.first->last_result);
  });
  Section section{"stopped", "No longer giving results"};
  Table table{"`<><", {"benchmark", "last result", "runs since", "why"}, "benchmark"};
  for (const auto& [stopped, machine] : all) {
    table.add({what_stopped(*stopped, *machine, history),
               stopped->last_result.empty() ? "never" : stopped->last_result.substr(0, 10),
               std::to_string(stopped->missed),
               TableCell::in_color(stopped->reason, stopped->is_new ? std::optional(Verdict::failed)
                                                                    : std::nullopt)},
              table.rows.size() < max_listed ? Detail::summary : Detail::folded);
    if (!stopped->cases.empty() && history.machines.size() > 1)
      table.add_remark("in " + short_name_of(*machine, history));
  }
  if (!all.empty()) section.add(std::move(table));
  if (all.size() > max_listed)
    section.add_item(std::format("and {} more.", all.size() - max_listed), Detail::summary);
  return section;
}

Section machine_section(const MachineHistory& machine, bool is_among_many) {
  constexpr std::size_t max_open = 3;
  Section section{"history", is_among_many ? whole_name(machine) : "History", "",
                  Section::Place::appendix, false};
  std::string size = counted(machine.runs.size(), "run") +
                     (machine.cases > 0 ? " of " + counted(machine.cases, "case") : "");
  if (machine.drift)
    size +=
        std::format("; a typical case drifts by {:.1f}% (sd) between runs", 100 * *machine.drift);
  section.add(is_among_many ? Paragraph{size, Paragraph::Kind::plain, Detail::page}
                            : Paragraph{whole_name(machine) + "\n" + size});
  for (std::size_t i = 0; i < machine.timelines.size(); ++i) {
    Chart chart = chart_of(machine.timelines[i], machine);
    chart.detail = i < max_open && !is_among_many ? Detail::page : Detail::folded;
    section.add(std::move(chart));
  }
  return section;
}

std::string extent_of(const History& history) {
  std::size_t runs = 0;
  std::size_t cases = 0;
  for (const MachineHistory& machine : history.machines) {
    runs += machine.runs.size();
    cases += machine.cases;
  }
  return std::format("{} of {} were studied, in {} series by machine and suite.",
                     counted(runs, "run"), counted(cases, "case"), history.machines.size());
}

Headline change_headline(const PlacedChange& change, const History& history) {
  const auto& [machine, point, moved] = change;
  const double ratio = moved->cost_ratio;
  const std::string amount = ratio >= 10 ? std::format("{:.0f} times as long", ratio)
                                         : std::format("{:.1f}% {} time", 100 * std::abs(ratio - 1),
                                                       ratio > 1 ? "more" : "less");
  Headline headline{std::format(
      "{} takes {} after {}{}.", moved->name, amount, lower_case(point->title.substr(0, 1)),
      point->title.substr(std::min<std::size_t>(1, point->title.size())))};
  if (history.machines.size() > 1)
    headline.details.push_back("That is in " + short_name_of(*machine, history) + ".");
  if (!moved->lasts) headline.details.emplace_back("It has since been undone.");
  if (!point->differences.empty())
    headline.causes.push_back(describe_differences(point->differences) + ".");
  if (machine->runs.at(moved->from).commit != machine->runs.at(moved->to).commit) {
    headline.causes.emplace_back(
        "the commits in between, or the machine itself. A bisect would tell.");
  }
  return headline;
}

}  // namespace

Sections sections_of(const History& history) {
  constexpr std::size_t few_machines = 4;
  const std::vector<PlacedChange> changes = largest_first(history);
  Sections sections;
  if (changes.size() > 1) sections.push_back(overview_section(changes, history));
  for (std::size_t i = 0; i < std::min(changes.size(), max_on_page); ++i) {
    sections.push_back(
        change_section(changes[i], history, i < max_detailed ? Detail::summary : Detail::page));
  }
  sections.push_back(stopped_section(history));
  const bool are_many = history.machines.size() > few_machines;
  for (const MachineHistory& machine : history.machines) {
    if (!machine.runs.empty()) sections.push_back(machine_section(machine, are_many));
  }
  Notes notes = history.notes;
  if (are_many) notes.emplace_back(extent_of(history));
  sections.push_back(notes_section(notes));
  return sections;
}

std::string conclusion(const History& history) {
  const Headline headline = headline_of(history);
  std::string text = headline.what;
  for (const std::string& detail : headline.details) text += "\n  " + detail;
  return text;
}

Headline headline_of(const History& history) {
  const Verdict verdict = overall_verdict(history);
  for (const PlacedChange& change : largest_first(history)) {
    if (verdict_of(*change.worst) == verdict) return change_headline(change, history);
  }
  for (const MachineHistory& machine : history.machines) {
    const auto stopped = std::ranges::find_if(machine.stopped, &Stopped::is_new);
    if (stopped != machine.stopped.end())
      return {what_stopped(*stopped, machine, history) +
              " no longer gives results: " + stopped->reason + "."};
  }
  if (history.is_gate) return {"the latest runs show no new slowdown."};
  return {verdict == Verdict::same
              ? "no jump and no drift stands out from the noise."
              : std::format("no jump shows yet, but it takes at least {} runs to show a small one.",
                            runs_to_show_a_jump)};
}

}  // namespace lockstep::report
