// Figures by message size, with the ranges that changed.

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "report/curve.hpp"
#include "report/outputs/chart.hpp"
#include "report/outputs/html_parts.hpp"
#include "results/curve.hpp"

namespace lockstep::publish {
namespace {

using RowsByName = std::map<std::tuple<std::string, std::string, std::string>, const Row*>;

struct Drawn {
  double weight;  ///< Losses come first, and then gains, the largest first.
  Markup figure;
};

/// Returns the curve's weight.
double shade_ranges(const Json& curve, const std::vector<double>& sizes, Chart& chart) {
  const auto place_of = [&](const Json& range, const char* end) {
    return static_cast<double>(std::ranges::find(sizes, number(range, end).value_or(0)) -
                               sizes.begin());
  };
  double weight = 0;
  for (const Json& range : list(curve, "ranges")) {
    const std::string verdict = text(range, "verdict");
    const double least = number(range, "least_ratio").value_or(0);
    const double most = number(range, "most_ratio").value_or(0);
    if ((verdict != "slower" && verdict != "faster") || least <= 0 || most <= 0) continue;
    chart.shade(place_of(range, "from"), place_of(range, "to"), verdict,
                (verdict == "slower" ? "▲ " : "▼ ") + describe_ratios(least, most));
    weight = std::max(weight, verdict == "slower" ? most : 1 - least);
  }
  return weight;
}

Drawn draw_curve(const Json& curve, const std::string& cell, const RowsByName& rows) {
  std::vector<double> sizes;
  std::vector<std::string> labels;
  std::vector<double> before;
  std::vector<double> after;
  std::string unit;
  for (const Json& point : list(curve, "points")) {
    sizes.push_back(number(point, "size").value_or(0));
    labels.push_back(format_size(text(curve, "size_key"), std::llround(sizes.back())));
    const auto found = rows.find({cell, text(curve, "basis"), text(point, "case")});
    const Row* row = found == rows.end() || !found->second->ratio ? nullptr : found->second;
    if (row != nullptr) unit = row->unit;
    before.push_back(row == nullptr ? 0 : row->before.value_or(0));
    after.push_back(row == nullptr ? 0 : row->after.value_or(0));
  }
  std::vector<double> both = before;
  both.insert(both.end(), after.begin(), after.end());
  if (std::ranges::none_of(both, [](double figure) { return figure > 0; })) return {0, {}};

  Chart chart(labels, both, unit);
  const double weight = shade_ranges(curve, sizes, chart);
  chart.plot(before, "old");
  chart.plot(after, "new");
  const std::string name = text(curve, "name");
  const Markup caption = tag("code", name) + (cell.empty() ? "" : " in cell " + cell) +
                         styled("span", "key old", cell.empty() ? "old" : "reference") +
                         styled("span", "key new", cell.empty() ? "new" : cell);
  return {weight,
          tag("figure", tag("figcaption", caption) + chart.svg(name + " by size, old and new"))};
}

}  // namespace

Markup curves_section(const Saved& saved) {
  constexpr std::size_t most_open = 3;
  RowsByName rows;
  for (const Row& row : saved.rows) rows[{row.cell, row.basis, row.name}] = &row;
  std::vector<Drawn> all;
  for (const auto& [cell, comparison] : saved.comparisons()) {
    for (const Json& curve : list(*comparison, "curves"))
      all.push_back(draw_curve(curve, cell, rows));
  }
  std::erase_if(all, [](const Drawn& drawn) { return drawn.figure.empty(); });
  std::ranges::stable_sort(all, std::greater(), &Drawn::weight);

  Markup open;
  Markup rest;
  std::size_t others = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool is_open = (all[i].weight > 0 && i < most_open) || all.size() == 1;
    (is_open ? open : rest) += all[i].figure;
    others += is_open ? 0 : 1;
  }
  return section("curves", "By size",
                 open + folded(counted(others, open.empty() ? "curve" : "more curve"), rest));
}

}  // namespace lockstep::publish
