#include "report/history.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "base/text.hpp"
#include "report/conclusion.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_change_points = 10;
constexpr std::size_t most_movements = 6;

std::string render_change_point(const ChangePoint& point, const Terminal& terminal) {
  Table table("<><", {"case", "time", ""});
  for (const Movement& moved : point.cases | std::views::take(most_movements)) {
    const Verdict verdict = moved.cost_ratio > 1 ? Verdict::slower : Verdict::faster;
    table.add({moved.name, format_change(moved.cost_ratio), std::string(to_string(verdict))},
              style_of(verdict));
  }
  std::string text =
      "\n" + terminal.paint(point.title, Style::bold) + "\n" + table.render(terminal);
  if (point.cases.size() > most_movements) {
    text += "  and " + counted(point.cases.size() - most_movements, "more case") + ".\n";
  }
  text += point.differences.empty()
              ? "  Nothing in the fingerprint changed.\n"
              : "  Meanwhile, " + describe_differences(point.differences) + ".\n";
  return point.bisect.empty() ? text : text + "  " + point.bisect + "\n";
}

}  // namespace

std::string render(const History& history, const Terminal& terminal) {
  std::string text;
  for (const MachineHistory& machine : history.machines) {
    text += fmt::format("{}{}\n{} of {}", text.empty() ? "" : "\n", machine.name,
                        counted(machine.runs.size(), "run"), counted(machine.cases, "case"));
    if (machine.drift)
      text +=
          fmt::format("; a typical case drifts by {:.1f}% (sd) between runs", 100 * *machine.drift);
    text += "\n";
    for (const ChangePoint& point : machine.change_points | std::views::take(most_change_points)) {
      text += render_change_point(point, terminal);
    }
    if (machine.change_points.size() > most_change_points) {
      text += "\n--json has " +
              counted(machine.change_points.size() - most_change_points, "earlier change") + ".\n";
    }
  }
  return text + note_lines(history.notes) +
         verdict_line(overall_verdict(history), headline_of(history).what, terminal);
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

}  // namespace lockstep
