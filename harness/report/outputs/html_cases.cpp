// Each case's change, with its interval.

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/outputs/html_parts.hpp"

namespace lockstep::publish {
namespace {

/// On one logarithmic scale for all rows, which holds every estimate and no change.
class Intervals {
 public:
  explicit Intervals(const std::vector<const Row*>& rows) {
    for (const Row* row : rows) {
      // One very wide interval must not squeeze all the others.
      const double estimate = std::log(row->ratio.value_or(1));
      low_ = std::min(low_, std::clamp(std::log(row->low.value_or(1)), estimate - 0.3, estimate));
      high_ =
          std::max(high_, std::clamp(std::log(row->high.value_or(1)), estimate, estimate + 0.3));
    }
  }

  Markup of(const Row& row) const {
    if (!row.ratio) return {};
    const std::string style = style_for(row.verdict);
    Markup marks = bar(place(1), place(1), "zero");
    if (row.low) marks += bar(place(*row.low), place(*row.high), "span " + style);
    return styled("div", "track",
                  marks + bar(place(*row.ratio), place(*row.ratio), "dot " + style));
  }

 private:
  double place(double ratio) const { return (std::log(ratio) - low_) / (high_ - low_); }

  double low_ = -0.05;
  double high_ = 0.05;
};

Markup name_of(const Row& row, bool has_live_rows) {
  Markup name = tag("code", row.name);
  std::vector<std::string> remarks;
  if (!row.cell.empty()) remarks.push_back("cell " + row.cell);
  if (row.basis == "stored" && has_live_rows) remarks.emplace_back("against the stored figure");
  if (!row.gates) remarks.emplace_back("does not count");
  if (!remarks.empty()) name += " " + styled("span", "faint", join(remarks, ", "));
  return row.reason.empty() ? name : name + styled("div", "reason", row.reason);
}

Markup table_of(const std::vector<const Row*>& rows, const Intervals& intervals,
                bool has_live_rows) {
  HtmlTable table("<>><>>=<", {"case", "old", "new", "", "time", "95% interval", "", ""});
  for (const Row* row : rows) {
    table.add({name_of(*row, has_live_rows), figure_text(row->before), figure_text(row->after),
               styled("span", "faint whole", row->unit), tag("b", change_text(row->ratio)),
               interval_text(*row), intervals.of(*row), badge(row->verdict)});
  }
  return table.markup();
}

Markup one_side_table(const std::vector<const Row*>& rows) {
  HtmlTable table("<><<", {"case", "figure", "", ""});
  for (const Row* row : rows) {
    table.add({name_of(*row, false), figure_text(row->after), styled("span", "faint", row->unit),
               row->verdict == "measured" ? Markup() : badge(row->verdict)});
  }
  return table.markup();
}

Markup tally_of(const std::vector<const Row*>& rows) {
  std::vector<std::string> verdicts;
  Markup all;
  for (const Row* row : rows) {
    if (std::ranges::count(verdicts, row->verdict) > 0) continue;
    verdicts.push_back(row->verdict);
    const auto count = std::ranges::count(rows, row->verdict, &Row::verdict);
    all += styled("span", "count", tag("b", std::to_string(count)) + " " + badge(row->verdict));
  }
  return tag("p", all);
}

}  // namespace

Markup cases_section(const Saved& saved) {
  constexpr std::size_t most_open = 30;
  std::vector<const Row*> rows;
  for (const Row& row : saved.rows) {
    // Kernels and adapters have sections of their own.
    if (row.basis != "static" && text(*row.json, "metric") != "share_of_bytes")
      rows.push_back(&row);
  }
  if (rows.empty() || saved.kind == "history") return {};

  auto end_of_open = rows.end();
  if (rows.size() > most_open) {
    const auto quiet = std::ranges::stable_partition(rows, &Row::has_moved).begin();
    end_of_open = std::clamp(quiet, rows.begin() + most_open / 3, rows.begin() + most_open);
  }
  const Intervals intervals(rows);
  const bool has_live_rows = std::ranges::count(rows, "live", &Row::basis) > 0;
  const auto table = [&](const std::vector<const Row*>& part) {
    return saved.kind == "result" ? one_side_table(part) : table_of(part, intervals, has_live_rows);
  };
  Markup content = tally_of(rows);
  if (end_of_open != rows.end()) {
    content += Markup::trusted(
        R"(<input id="find" type="search" placeholder="Find a case" aria-label="Find a case">)");
  }
  content +=
      table({rows.begin(), end_of_open}) +
      folded(counted(rows.end() - end_of_open, "more case"), table({end_of_open, rows.end()}));
  return section("cases", saved.kind == "bisect" ? "The good end against the bad" : "Cases",
                 content);
}

}  // namespace lockstep::publish
