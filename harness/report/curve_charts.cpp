#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/cases.hpp"
#include "report/curve.hpp"

namespace lockstep::report {
namespace {

using RowsByName = std::map<std::pair<Basis, std::string_view>, const Finding*>;

/// With its weight: losses come first, and then gains, the largest first.
std::pair<double, Chart> chart_of(const Curve& curve, const std::string& cell,
                                  const RowsByName& rows, bool has_live_rows) {
  const char* basis =
      curve.basis == Basis::stored && has_live_rows ? ", against the stored figures" : "";
  Chart chart{curve.sweep.name + (cell.empty() ? "" : " in cell " + cell) + basis, "", {}};
  chart.series = {{{}, "old", cell.empty() ? "old" : "reference"},
                  {{}, "new", cell.empty() ? "new" : cell}};
  for (const auto& [size, name] : curve.sweep.points) {
    const Finding& row = *rows.at({curve.basis, name});
    const Unit unit = shown_unit(name, shown_side(row).workload);
    if (row.ratio) chart.unit = unit.name;
    chart.labels.push_back(format_size(curve.sweep.key, size));
    chart.series[0].figures.push_back(row.ratio ? unit.figure(row.old_seconds.value()) : 0);
    chart.series[1].figures.push_back(row.ratio ? unit.figure(row.new_seconds.value()) : 0);
  }
  const auto place_of = [&points = curve.sweep.points](std::int64_t size) {
    return static_cast<double>(std::ranges::find(points, size, &Sweep::Point::size) -
                               points.begin());
  };
  double weight = 0;
  for (const SizeRange& range : curve.ranges) {
    if (range.verdict != Verdict::slower && range.verdict != Verdict::faster) continue;
    const double least = range.least_ratio.value();
    const double most = range.most_ratio.value();
    chart.shades.push_back(
        {place_of(range.from), place_of(range.to), range.verdict, describe_ratios(least, most)});
    weight = std::max(weight, range.verdict == Verdict::slower ? most : 1 - least);
  }
  return {weight, chart};
}

}  // namespace

Section curves_section(const std::vector<std::pair<std::string, const Comparison*>>& comparisons) {
  constexpr std::size_t max_open = 3;
  std::vector<std::pair<double, Chart>> charts;
  for (const auto& [cell, comparison] : comparisons) {
    RowsByName rows;
    for (const Finding& row : comparison->cases)
      rows.emplace(std::pair(row.basis, std::string_view(row.name)), &row);
    const bool has_live_rows =
        std::ranges::count(comparison->cases, Basis::live, &Finding::basis) > 0;
    for (const Curve& curve : comparison->curves) {
      const auto counts = [&](const Sweep::Point& point) {
        return rows.at({curve.basis, point.name})->gates;
      };
      if (curve.basis == Basis::live || !has_live_rows ||
          std::ranges::any_of(curve.sweep.points, counts))
        charts.push_back(chart_of(curve, cell, rows, has_live_rows));
    }
  }
  std::erase_if(charts, [](const auto& each) { return each.second.unit.empty(); });
  std::ranges::stable_sort(charts, std::greater(), [](const auto& each) { return each.first; });

  Section section{"curves", "By size", "", Section::Place::picture};
  for (auto& [weight, chart] : charts) {
    const bool is_open = (weight > 0 && section.blocks.size() < max_open) || charts.size() == 1;
    chart.detail = is_open ? Detail::page : Detail::folded;
    section.add(std::move(chart));
  }
  return section;
}

}  // namespace lockstep::report
