#include "report/cases.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <string_view>

#include "base/text.hpp"
#include "report/curve.hpp"
#include "report/figures.hpp"

namespace lockstep::report {
namespace {

/// Where a case's time went, as shares of the old whole.
std::string phase_changes(const Finding& row) {
  Phases added = row.new_phases;
  for (const auto& [name, seconds] : row.old_phases) added[name] -= seconds;
  std::vector<std::string> parts;
  for (const auto& [name, seconds] : added) {
    parts.push_back(name + " " + format_change(1 + seconds / row.old_seconds.value()));
  }
  return parts.empty() ? "" : "of which: " + join(parts, ", ");
}

bool is_within_noise(const Finding* row) {
  return row->verdict == Verdict::undecided || row->verdict == Verdict::same;
}

/// Says whether it is a stored figure that is only a remark on the machine.
bool is_aside(const Finding& row) {
  return row.basis == Basis::stored && !row.gates && has_moved(row.verdict);
}

class CaseTables {
 public:
  CaseTables(Section& section, const Rows& rows, bool among_many)
      : section_(section), among_many_(among_many) {
    for (const Finding* row : rows) scale_.include(row->ratio);
  }

  /// Among many rows that do not stand out, all but the worst give way to one line.
  void add_lone(const Rows& rows) {
    constexpr int max_uneventful = 10;
    Table table = table_of(rows);
    int shown = 0;
    std::vector<double> ratios;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!among_many_ || !is_within_noise(rows[i]) || ++shown <= max_uneventful) continue;
      table.rows[i].detail = Detail::folded;
      ratios.push_back(rows[i]->ratio.value().estimate);
    }
    section_.add(std::move(table));
    if (ratios.empty()) return;
    section_.add_item(std::format(
        "and {}, from {} to {}; --json has them all.", counted(ratios.size(), "more case"),
        format_change(std::ranges::min(ratios)), format_change(std::ranges::max(ratios))));
  }

  /// A long curve on which nothing happened gets one line, and so does any among many stored ones.
  void add_curve(const Curve& curve, const Rows& rows) {
    constexpr std::size_t short_curve = 8;
    const auto is_like_first = [&](const Finding* row) {
      return row->verdict == rows.front()->verdict && row->reason == rows.front()->reason &&
             row->remarks.empty() &&
             (row->verdict >= Verdict::same || (row->verdict == Verdict::undecided && !row->gates));
    };
    const bool uneventful =
        (rows.size() > short_curve && std::ranges::all_of(rows, is_like_first)) ||
        (among_many_ && std::ranges::all_of(rows, is_within_noise));
    Table table = table_of(rows);
    Paragraph heading{": " + describe_ranges(curve), Paragraph::Kind::heading, Detail::normal,
                      curve.sweep.name};
    if (uneventful) {
      heading.kind = Paragraph::Kind::item;
      if (!rows.front()->reason.empty()) heading.text += ": " + rows.front()->reason;
      for (TableRow& row : table.rows) row.detail = Detail::folded;
    }
    if (std::ranges::contains(table.rows, Detail::summary, &TableRow::detail))
      heading.detail = Detail::summary;
    section_.add(heading);
    for (const std::string& sentence : uneventful ? std::vector<std::string>() : explain(curve))
      section_.add_item(sentence);
    section_.add(std::move(table));
  }

 private:
  Detail detail_of(const Finding& row) {
    constexpr int max_undecided = 5;
    if (is_aside(row)) return Detail::page;
    if (row.is_unchanged) return Detail::folded;
    const bool is_open =
        row.gates && row.verdict == Verdict::undecided && ++undecided_ <= max_undecided;
    return has_moved(row.verdict) || is_open || !row.remarks.empty() ? Detail::summary
                                                                     : Detail::normal;
  }

  Table table_of(const Rows& rows) {
    const std::string unit = own_unit(new_sides(rows));
    const bool by_time = unit.empty() && std::ranges::all_of(rows, [](const Finding* row) {
                           return is_shown_by_time(*row);
                         });
    const std::string heading = unit.empty() ? "" : " " + unit;
    Table table{"`>>>>=<",
                {"case", "old" + heading, "new" + heading, by_time ? "change" : "time",
                 "95% interval", "", "verdict"}};
    const bool has_rates = by_time && std::ranges::any_of(rows, [](const Finding* row) {
                             return !main_rate(*row, "").empty();
                           });
    if (has_rates) {
      table.columns += '<';
      table.headings.emplace_back("rate");
    }
    const Finding* previous = nullptr;
    for (const Finding* row : rows) {
      const auto figure = [&](const std::optional<double>& seconds) {
        return by_time && seconds ? format_duration(*seconds)
                                  : format_figure(row->name, shown_side(*row), seconds, unit);
      };
      table.add(
          {row->name, figure(row->old_seconds), figure(row->new_seconds), format_change(row->ratio),
           format_interval(row->ratio), scale_.cell(row->ratio, row->verdict), TableCell::of(*row)},
          detail_of(*row));
      if (has_rates) table.rows.back().cells.emplace_back(main_rate(*row, " -> "));
      const bool repeated =
          previous != nullptr && previous->reason == row->reason && row->reason.contains('\n');
      table.add_remark(repeated ? "as above" : row->reason);
      if (row->verdict == Verdict::undecided && row->gates && row->ceiling &&
          row->basis == Basis::live)
        table.add_remark(describe_bound(*row));
      for (const std::string& remark : row->remarks) table.add_remark(remark);
      if (row->verdict == Verdict::slower || row->verdict == Verdict::faster) {
        table.add_remark(phase_changes(*row));
        table.add_remark(other_counters(*row));
      }
      previous = row;
    }
    return table;
  }

  Section& section_;
  bool among_many_;
  IntervalScale scale_;
  int undecided_ = 0;
};

}  // namespace

void IntervalScale::include(const std::optional<CostRatio>& ratio) {
  if (!ratio) return;
  // One very wide interval must not squeeze all the others.
  const double estimate = std::log(ratio->estimate);
  low_ = std::min(low_, std::clamp(std::log(ratio->low.value_or(1)), estimate - 0.3, estimate));
  high_ = std::max(high_, std::clamp(std::log(ratio->high.value_or(1)), estimate, estimate + 0.3));
}

TableCell IntervalScale::cell(const std::optional<CostRatio>& ratio, Verdict verdict) const {
  TableCell cell;
  if (!ratio) return cell;
  const auto place = [&](double value) { return (std::log(value) - low_) / (high_ - low_); };
  const std::string style(to_string(verdict));
  std::vector<Bar>& track = cell.tracks.emplace_back();
  track.push_back({place(1), place(1), "zero"});
  if (ratio->low && ratio->high)
    track.push_back({place(*ratio->low), place(*ratio->high), "span " + style});
  track.push_back({place(ratio->estimate), place(ratio->estimate), "dot " + style});
  return cell;
}

std::vector<const SideSeries*> new_sides(const Rows& rows) {
  std::vector<const SideSeries*> sides;
  for (const Finding* row : rows) sides.push_back(&row->new_side);
  return sides;
}

std::string describe_bound(const Finding& row) {
  const double ceiling = 100 * row.ceiling.value();
  if (!row.at_most) {
    return std::format(
        "not verified: too little of it was measured to rule out its ceiling of {:g}%", ceiling);
  }
  const double bound = 100 * std::max(0.0, *row.at_most - 1);
  return is_unverified(row)
             ? std::format("not verified: it may be {:.1f}% slower, and its ceiling is {:g}%",
                           bound, ceiling)
             : std::format("at most {:.1f}% slower, and its threshold is {:g}%", bound,
                           100 * row.threshold);
}

std::string format_rate_of(const std::optional<double>& seconds) {
  return seconds ? format_rate(1 / *seconds) : "-";
}

std::string format_figure(const std::string& name, const SideSeries& series,
                          const std::optional<double>& seconds, const std::string& unit) {
  const std::optional<double> own = in_own_unit(name, series, seconds);
  if (own && series.workload.unit)
    return format_rate(*own) + (unit.empty() ? " " + own_unit(series) : "");
  return own && !unit.empty() ? format_rate(*own) : format_rate_of(seconds);
}

void add_cases(Section& section, const Comparison& comparison, const Rows& rows) {
  constexpr std::size_t many = 40;
  std::map<std::string_view, const Finding*> off_curves;
  for (const Finding* row : rows) off_curves.emplace(row->name, row);
  std::vector<std::pair<const Curve*, Rows>> curves;
  for (const Curve& curve : comparison.curves) {
    const auto is_unchanged = [&](const Sweep::Point& point) {
      return off_curves.at(point.name)->is_unchanged;
    };
    if (curve.basis != rows.front()->basis || std::ranges::all_of(curve.sweep.points, is_unchanged))
      continue;
    Rows& points = curves.emplace_back(&curve, Rows()).second;
    for (const Sweep::Point& point : curve.sweep.points) {
      points.push_back(off_curves.at(point.name));
      off_curves.erase(point.name);
    }
  }
  Rows lone = rows;
  std::erase_if(lone, [&](const auto* row) { return !off_curves.contains(row->name); });
  CaseTables tables(section, rows,
                    !traits_of(comparison.source).is_measured_here && rows.size() > many);
  tables.add_lone(lone);
  for (const auto& [curve, points] : curves) tables.add_curve(*curve, points);
}

const Curve* curve_through(const Comparison& comparison, const Finding& row) {
  for (const Curve& curve : comparison.curves) {
    const auto& points = curve.sweep.points;
    if (curve.basis == row.basis && std::ranges::contains(points, row.name, &Sweep::Point::name)) {
      return &curve;
    }
  }
  return nullptr;
}

}  // namespace lockstep::report
