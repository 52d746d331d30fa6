#include "report/curve.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <format>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "report/cases.hpp"
#include "report/figures.hpp"

namespace lockstep::report {
namespace {

std::string starting_a_sentence(std::string text) {
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text;
}

std::string describe_fixed_cost(const Curve& curve, const SizeRange& range) {
  const FixedCost& cost = range.fixed_cost.value();
  return std::format("{}, that looks like a fixed cost of {} for each {}.",
                     describe_sizes(curve.sweep, range.from, cost.to),
                     format_duration(cost.seconds), curve.iteration);
}

std::string describe_lost_rate(const Curve& curve, const SizeRange& range) {
  const LostRate& lost = range.lost_rate.value();
  const std::string sizes = describe_sizes(curve.sweep, lost.from, range.to);
  const std::string largest = format_size(curve.sweep.key, range.to);
  if (curve.sweep.key != "bytes") {
    return std::format("{}, the loss grows with the size: {:.0f}% less throughput at {}.", sizes,
                       100 * (1 - lost.new_rate / lost.old_rate), largest);
  }
  return std::format("{}, that looks like lost bandwidth: {} to {} MB/s at {}.", sizes,
                     format_rate(lost.old_rate / 1e6), format_rate(lost.new_rate / 1e6), largest);
}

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

std::string describe_ratios(double least, double most) {
  const bool faster = most < 1;
  const double low = faster ? 1 / most : least;
  const double high = faster ? 1 / least : most;
  const bool as_factor = high >= 1.5;
  const auto amount = [&](double factor) {
    if (!as_factor) return std::format("{:.0f}%", 100 * (factor - 1));
    return std::format("{:.{}f}", factor, factor < 1.15 ? 2 : 1);
  };
  return (amount(low) == amount(high) ? "" : amount(low) + " to ") + amount(high) +
         (as_factor ? " times" : "") + (faster ? " faster" : " slower");
}

std::string describe_ranges(const Curve& curve) {
  std::vector<std::string> parts;
  bool same_elsewhere = false;
  const bool scattered =
      std::ranges::count(curve.ranges, Verdict::undecided, &SizeRange::verdict) > 1;
  std::size_t undecided = 0;
  for (const SizeRange& range : curve.ranges) {
    if (range.verdict == Verdict::same && curve.ranges.size() > 1) {
      same_elsewhere = true;
      continue;
    }
    if (range.verdict == Verdict::undecided && scattered) {
      for (const Sweep::Point& point : curve.sweep.points) {
        if (point.size >= range.from && point.size <= range.to) ++undecided;
      }
      continue;
    }
    const bool changed = range.verdict == Verdict::slower || range.verdict == Verdict::faster;
    parts.push_back((changed ? describe_ratios(range.least_ratio.value(), range.most_ratio.value())
                             : std::string(to_string(range.verdict))) +
                    " " + describe_sizes(curve.sweep, range.from, range.to));
  }
  if (scattered) parts.push_back("undecided at " + counted(undecided, "size"));
  if (same_elsewhere) parts.emplace_back("same elsewhere");
  return join(parts, ", ");
}

std::vector<std::string> explain(const Curve& curve) {
  std::vector<std::string> sentences;
  for (const SizeRange& range : curve.ranges) {
    if (range.fixed_cost)
      sentences.push_back(starting_a_sentence(describe_fixed_cost(curve, range)));
    if (range.lost_rate) sentences.push_back(starting_a_sentence(describe_lost_rate(curve, range)));
  }
  for (const auto& [below, above] : curve.crossovers) {
    sentences.push_back(std::format("The lines cross between {} and {}.",
                                    format_size(curve.sweep.key, below),
                                    format_size(curve.sweep.key, above)));
  }
  return sentences;
}

Section curves_section(const std::vector<std::pair<std::string, const Comparison*>>& comparisons) {
  constexpr std::size_t max_open = 3;
  std::vector<std::pair<double, Chart>> charts;
  for (const auto& [cell, comparison] : comparisons) {
    RowsByName rows;
    for (const Finding& row : comparison->cases)
      rows.emplace(std::pair(row.basis, std::string_view(row.name)), &row);
    const bool has_live_rows =
        std::ranges::contains(comparison->cases, Basis::live, &Finding::basis);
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
