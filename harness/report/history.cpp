#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/conclusion.hpp"
#include "report/figures.hpp"
#include "report/sections.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t most_change_points = 10;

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
  for (const HistoryEntry& run : machine.runs) {
    chart.labels.push_back(run.commit.empty() ? run.time.substr(0, 10) : run.commit.substr(0, 7));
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

Section machine_section(const MachineHistory& machine) {
  constexpr std::size_t most_open = 3;
  Section section{"history", "History", "", Section::Place::body, false};
  std::string size = counted(machine.runs.size(), "run") +
                     (machine.cases > 0 ? " of " + counted(machine.cases, "case") : "");
  if (machine.drift)
    size +=
        fmt::format("; a typical case drifts by {:.1f}% (sd) between runs", 100 * *machine.drift);
  section.add(Paragraph{machine.name + "\n" + size});
  for (std::size_t i = 0; i < machine.timelines.size(); ++i) {
    Chart chart = chart_of(machine.timelines[i], machine);
    chart.detail = i < most_open ? Detail::page : Detail::folded;
    section.add(std::move(chart));
  }
  return section;
}

Section change_section(const ChangePoint& point, Detail detail) {
  constexpr std::size_t most_movements = 6;
  Table table{"`><", {"case", "time", ""}};
  for (const Movement& moved : point.cases) {
    table.add({moved.name, format_change(moved.cost_ratio), TableCell::of(verdict_of(moved))},
              table.rows.size() < most_movements ? detail : Detail::folded);
  }
  Section section{"change", point.title};
  section.add(std::move(table));
  if (point.cases.size() > most_movements)
    section.add_item("and " + counted(point.cases.size() - most_movements, "more case") + ".",
                     detail);
  section.add_item(point.differences.empty()
                       ? "Nothing in the fingerprint changed."
                       : "Meanwhile, " + describe_differences(point.differences) + ".",
                   detail);
  for (const auto& [name, before, after] : point.differences) {
    section.add(Paragraph{fmt::format("{} -> {}", before, after), Paragraph::Kind::property,
                          Detail::page, name});
  }
  if (!point.bisect.empty()) section.add(CodeBlock{point.bisect, detail, true});
  return section;
}

}  // namespace

Sections sections_of(const History& history) {
  constexpr std::size_t most_in_summary = 3;
  Sections sections;
  for (const MachineHistory& machine : history.machines) {
    sections.push_back(machine_section(machine));
    const std::size_t changes = machine.change_points.size();
    for (std::size_t i = 0; i < changes; ++i) {
      const Detail shown = i < most_in_summary ? Detail::summary : Detail::normal;
      sections.push_back(
          change_section(machine.change_points[i], i < most_change_points ? shown : Detail::page));
      if (i + 1 != most_change_points || changes == most_change_points) continue;
      sections.back().add(
          Paragraph{"--json has " + counted(changes - most_change_points, "earlier change") + ".",
                    Paragraph::Kind::note});
    }
  }
  sections.push_back(notes_section(history.notes));
  return sections;
}

std::string conclusion(const History& history) {
  return headline_of(history).what;
}

Headline headline_of(const History& history) {
  const Verdict verdict = overall_verdict(history);
  for (const MachineHistory& machine : history.machines) {
    for (const ChangePoint& point : machine.change_points) {
      const Movement& moved = point.cases.front();
      if ((moved.cost_ratio > 1) != (verdict == Verdict::slower)) continue;
      Headline headline{fmt::format("{} takes {:.1f}% {} time after {}{}.", moved.name,
                                    100 * std::abs(moved.cost_ratio - 1),
                                    moved.cost_ratio > 1 ? "more" : "less",
                                    lower_case(point.title.substr(0, 1)), point.title.substr(1))};
      if (!point.differences.empty())
        headline.causes.push_back(describe_differences(point.differences) + ".");
      if (machine.runs.at(moved.from).commit != machine.runs.at(moved.to).commit) {
        headline.causes.emplace_back(
            "the commits in between, or the machine itself. A bisect would tell.");
      }
      return headline;
    }
  }
  return {verdict == Verdict::same
              ? "no step and no drift stands out from the noise."
              : fmt::format("it takes at least {} runs to show a step.", runs_to_show_a_step)};
}

}  // namespace lockstep::report
