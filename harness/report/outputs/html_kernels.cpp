// GPU kernels' resources, and launch configurations.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/outputs/html_parts.hpp"
#include "report/table.hpp"

namespace lockstep::publish {
namespace {

constexpr double most_registers = 255;

std::string bounds_of(const Json& kernel) {
  const Json& bounds = list(kernel, "launch_bounds");
  return bounds.size() == 2 ? bounds[0].dump() + "x" + bounds[1].dump() : "none";
}

Markup registers_bar(const Json& kernel, const std::string& style) {
  const auto count = number(kernel, "registers");
  return count ? labelled_bar(*count / most_registers, style, figure_text(count)) : Markup();
}

Markup occupancy_bar(const Json& kernel, const std::string& style) {
  const auto share = number(kernel, "occupancy");
  return share ? labelled_bar(*share, style, fmt::format("{:.0f}%", 100 * *share)) : Markup();
}

Markup old_to_new(const std::string& before, const std::string& after) {
  return before == after || before.empty() ? Markup(after) : before + " → " + tag("b", after);
}

void add_kernel(HtmlTable& table, const Row& row, const Json& before, const Json& after) {
  const auto spills = [](const Json& kernel) {
    return figure_text(number(kernel, "spill_store_bytes"));
  };
  const std::string style = row.verdict == "slower" ? "slower" : "new";
  table.add({tag("code", row.name) + " " +
                 styled("span", "faint", trim(text(*row.json, "arch") + " " + row.cell)) +
                 (row.reason.empty() ? Markup() : styled("div", "reason", row.reason)),
             old_to_new(before.is_null() ? "" : bounds_of(before), bounds_of(after)),
             registers_bar(before, "old") + registers_bar(after, style),
             old_to_new(spills(before), spills(after)),
             occupancy_bar(before, "old") + occupancy_bar(after, style), badge(row.verdict)});
}

Markup ranking_table(const Json& ranking, const std::map<std::string, const Row*>& rows) {
  HtmlTable table("<=>=>=<",
                  {"configuration", "", "time", "registers", "spills (B)", "occupancy", ""});
  const std::string workload = text(ranking, "workload");
  const Row* best = nullptr;
  for (const Json& entry : list(ranking, "cases")) {
    const auto found = rows.find(text(entry, "name"));
    if (found == rows.end()) continue;
    const Row& row = *found->second;
    if (best == nullptr) best = &row;
    const double ratio = number(entry, "cost_ratio").value_or(1);
    const double fastest = best->after.value_or(0);  // The ratio is known better than the figure.
    const bool is_best = field(entry, "tied_for_best") == true;
    const Json& kernel = field(*row.json, "kernel");
    table.add(
        {tag("code", replace_all(row.name, workload + "/", "")),
         labelled_bar(1 / ratio, is_best ? "faster" : "old",
                      figure_text(row.unit.ends_with("/s") ? fastest / ratio : fastest * ratio)),
         change_text(ratio), registers_bar(kernel, "old"),
         figure_text(number(kernel, "spill_store_bytes")), occupancy_bar(kernel, "old"),
         is_best ? styled("span", "badge faster", "★ best") : Markup()});
  }
  return best == nullptr ? Markup()
                         : tag("h3", tag("code", workload) + ", in " + best->unit) + table.markup();
}

}  // namespace

Markup kernels_section(const Saved& saved) {
  constexpr std::size_t most_open = 8;
  HtmlTable open("<>=>=<", {"kernel", "launch bounds", "registers", "spills (B)", "occupancy", ""});
  HtmlTable rest = open;
  for (const Row& row : saved.rows) {
    if (row.basis != "static") continue;
    const Json& before = field(*row.json, "old_kernel");
    const Json& after = field(*row.json, "new_kernel");
    add_kernel(before != after && open.size() < most_open ? open : rest, row, before, after);
  }
  const bool is_pair = open.size() + rest.size() > 0;
  for (const Json& kernel : list(saved.json, "kernels")) {
    add_kernel(saved.kind == "resources" ? open : rest, Row(kernel), {}, kernel);
  }
  return section(
      "kernels", is_pair ? "GPU kernels, old above new" : "GPU kernels",
      open.markup() +
          folded(counted(rest.size(), open.size() > 0 ? "more kernel" : "kernel"), rest.markup()));
}

Markup rankings_section(const Saved& saved) {
  std::map<std::string, const Row*> rows;
  for (const Row& row : saved.rows) rows[row.name] = &row;
  Markup all;
  for (const Json& ranking : list(saved.json, "rankings")) all += ranking_table(ranking, rows);
  return section("rankings", "Launch configurations", all);
}

}  // namespace lockstep::publish
