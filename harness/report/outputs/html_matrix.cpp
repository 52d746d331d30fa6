// A matrix as a heat map, with its cells and advice.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "report/curve.hpp"
#include "report/outputs/html_parts.hpp"
#include "report/table.hpp"

namespace lockstep::publish {
namespace {

double peak_of(const Json& cell, const char* side) {
  double peak = 0;
  for (const Json& bytes : list(field(cell, "memory"), side)) {
    if (bytes.is_number()) peak = std::max(peak, bytes.get<double>());
  }
  return peak;
}

Markup cells_table(const Saved& saved) {
  double reference_peak = 0;
  for (const Json& cell : list(saved.json, "cells"))
    reference_peak = std::max(reference_peak, peak_of(cell, "old"));
  HtmlTable table("<<><", {"cell", "", "memory", ""});
  for (const auto& [label, cell] : saved.comparisons()) {
    const bool is_reference = label == cell_label(field(saved.json, "reference"));
    const double peak = is_reference ? reference_peak : peak_of(*cell, "new");
    std::string state = text(*cell, text(*cell, "verdict").empty() ? "status" : "verdict");
    if (is_reference) state = "reference";
    const std::string reason = text(*cell, "reason");
    table.add({tag("b", label),
               tag("code", text(*cell, "name")) +
                   (reason.empty() ? Markup() : styled("div", "reason", reason)),
               peak > 0 ? format_bytes(peak) : "", badge(state)});
  }
  return table.markup();
}

/// Only a change that is established has a colour, so that noise makes no pattern.
Markup heat_cell(const Row* row) {
  if (row == nullptr) return {};
  static const std::map<std::string, std::string> marks = {
      {"slower", "▲ "}, {"faster", "▼ "}, {"undecided", "? "}, {"failed", "✕ "}};
  const double heat = std::min(1.0, 0.25 + std::abs(std::log2(row->ratio.value_or(2))) * 0.75);
  return element("div",
                 {{"class", "heat " + style_for(row->verdict)},
                  {"style", fmt::format("--heat:{:.2f}", row->has_moved() ? heat : 0)},
                  {"title", trim(row->verdict + " " + interval_text(*row) + row->reason)}},
                 (marks.contains(row->verdict) ? marks.at(row->verdict) : "") +
                     (row->ratio ? change_text(row->ratio) : row->verdict));
}

Markup heat_map(const Saved& saved) {
  constexpr std::size_t most_open = 40;
  std::map<std::pair<std::string, std::string>, const Row*> rows;
  std::map<std::string, bool> has_moved;
  for (const Row& row : saved.rows) {
    rows.emplace(std::pair(row.name, row.cell), &row);
    has_moved[row.name] = has_moved[row.name] || row.has_moved();
  }
  std::vector<std::string> headings = {"time against the reference"};
  for (const auto& [label, cell] : saved.comparisons()) {
    if (!text(*cell, "verdict").empty()) headings.push_back(label);
  }
  std::vector<std::string> names;
  for (const Json& each : list(saved.json, "reference_cases")) names.push_back(text(each, "name"));
  for (const auto& [name, moved] : has_moved) {
    if (moved && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  if (names.size() > most_open) {
    std::ranges::stable_partition(names, [&](const std::string& name) { return has_moved[name]; });
  }

  HtmlTable open("<" + std::string(headings.size() - 1, '>'), headings);
  HtmlTable rest = open;
  for (const std::string& name : names) {
    std::vector<Markup> cells = {tag("code", name)};
    for (std::size_t i = 1; i < headings.size(); ++i)
      cells.push_back(heat_cell(rows[{name, headings[i]}]));
    (open.size() < most_open ? open : rest).add(cells);
  }
  return open.markup() + folded(counted(rest.size(), "more case"), rest.markup());
}

Markup advice_list(const Saved& saved) {
  Markup all;
  for (const Json& advice : list(saved.json, "advice")) {
    if (field(advice, "confirmed") != true) continue;
    const std::string from = figure_text(number(advice, "from"));
    const std::string to = figure_text(number(advice, "to"));
    const std::string sizes =
        from == to ? ", size " + to : fmt::format(", sizes {} to {}", from, to);
    all += tag("p", tag("code", text(advice, "name")) + (to == "0" ? "" : sizes) + ": cell " +
                        cell_label(field(advice, "cell")) + " is " +
                        describe_ratios(number(advice, "least_ratio").value_or(1),
                                        number(advice, "most_ratio").value_or(1)) +
                        ", confirmed on fresh samples.") +
           tag("pre", join(texts(advice, "exports"), "\n"));
  }
  return all;
}

}  // namespace

Markup matrix_section(const Saved& saved) {
  if (saved.kind != "matrix") return {};
  return section("matrix", "The matrix", heat_map(saved) + cells_table(saved)) +
         section("advice", "The best settings", advice_list(saved));
}

}  // namespace lockstep::publish
