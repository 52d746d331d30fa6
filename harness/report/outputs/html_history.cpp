// Figures over many runs, with their steps.

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/outputs/chart.hpp"
#include "report/outputs/html_parts.hpp"

namespace lockstep::publish {
namespace {

std::vector<double> numbers(const Json& object, const char* name) {
  std::vector<double> all;
  for (const Json& each : list(object, name))
    all.push_back(each.is_number() ? each.get<double>() : 0);
  return all;
}

Markup series_figure(const Json& series, const Json& machine,
                     const std::vector<std::string>& labels) {
  const std::string name = text(series, "name");
  const std::vector<double> figures = numbers(series, "figures");
  Chart chart(labels, figures, text(series, "unit"));
  for (const Json& change : list(machine, "changes")) {
    for (const Json& each : list(change, "cases")) {
      const Row row(each);
      if (row.name != name) continue;
      chart.shade(number(each, "from_run").value_or(0) + 0.5,
                  number(each, "to_run").value_or(0) - 0.5, style_for(row.verdict),
                  (row.verdict == "slower" ? "▲ " : "▼ ") + change_text(row.ratio) + " time" +
                      (text(change, "kind") == "drift" ? ", drifting" : ""));
    }
  }
  chart.plot(figures, "dots");
  chart.plot(numbers(series, "levels"), "level");
  return tag("figure", tag("figcaption", tag("code", name)) + chart.svg(name + " over the runs"));
}

Markup change_article(const Json& change) {
  constexpr std::size_t most_open = 5;
  HtmlTable open("<><", {"case", "time", ""});
  HtmlTable rest = open;
  for (const Json& each : list(change, "cases")) {
    const Row row(each);
    (open.size() < most_open ? open : rest)
        .add({tag("code", row.name), tag("b", change_text(row.ratio)), badge(row.verdict)});
  }
  const std::string bisect = text(change, "bisect");
  return tag("article", tag("h3", text(change, "title")) + open.markup() +
                            folded(counted(rest.size(), "more case"), rest.markup()) +
                            differences_table(list(change, "differences")) +
                            (bisect.empty() ? Markup() : tag("pre", bisect)));
}

}  // namespace

Markup history_section(const Saved& saved) {
  constexpr std::size_t most_open = 3;
  Markup all;
  for (const Json& machine : list(saved.json, "machines")) {
    std::vector<std::string> labels;
    for (const Json& run : list(machine, "runs")) {
      const std::string commit = text(run, "commit");
      labels.push_back(commit.empty() ? text(run, "time").substr(0, 10) : commit.substr(0, 7));
    }
    Markup open;
    Markup rest;
    std::size_t count = 0;
    for (const Json& series : list(machine, "series")) {
      (count++ < most_open ? open : rest) += series_figure(series, machine, labels);
    }
    all += styled("p", "faint",
                  fmt::format("{}; {}", text(machine, "name"), counted(labels.size(), "run"))) +
           open + folded(counted(count - std::min(count, most_open), "more chart"), rest);
    for (const Json& change : list(machine, "changes")) all += change_article(change);
  }
  return section("history", "History", all);
}

}  // namespace lockstep::publish
