#include "report/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/curve.hpp"
#include "report/table.hpp"

namespace lockstep {
namespace {

std::string interval(const CaseVerdict& row) {
  if (!row.ratio || !row.ratio->low || !row.ratio->high) return "";
  return fmt::format("{} to {}", format_change(*row.ratio->low), format_change(*row.ratio->high));
}

/// Where a case's time went, as shares of the old whole.
std::string phase_changes(const CaseVerdict& row) {
  Phases added = row.new_phases;
  for (const auto& [name, seconds] : row.old_phases) added[name] -= seconds;
  std::vector<std::string> parts;
  for (const auto& [name, seconds] : added) {
    parts.push_back(name + " " + format_change(1 + seconds / row.old_seconds.value()));
  }
  return parts.empty() ? "" : "of which: " + join(parts, ", ");
}

std::string table_of(const Rows& rows, const Terminal& terminal) {
  const std::string unit = own_unit(new_sides(rows));
  const auto figure = [&](const CaseVerdict& row, const std::optional<double>& seconds) {
    return format_figure(row.name, shown_side(row), seconds, unit);
  };
  const std::string heading = unit.empty() ? "" : " " + unit;
  Table table("<>>>><",
              {"case", "old" + heading, "new" + heading, "time", "95% interval", "verdict"});
  const CaseVerdict* previous = nullptr;
  for (const CaseVerdict* row : rows) {
    table.add({row->name, figure(*row, row->old_seconds), figure(*row, row->new_seconds),
               row->ratio ? format_change(row->ratio->estimate) : "", interval(*row),
               std::string(to_string(row->verdict))},
              row->gates ? style_of(row->verdict) : Style::plain);
    const bool repeated = previous != nullptr && previous->reason == row->reason &&
                          row->reason.find('\n') != std::string::npos;
    table.add_remark(repeated ? "as above" : row->reason);
    for (const std::string& remark : row->remarks) table.add_remark(remark);
    if (row->verdict == Verdict::slower || row->verdict == Verdict::faster) {
      table.add_remark(phase_changes(*row));
    }
    previous = row;
  }
  return table.render(terminal);
}

bool is_within_noise(const CaseVerdict* row) {
  return row->verdict == Verdict::undecided || row->verdict == Verdict::same;
}

/// A long curve on which nothing happened gets one line, and so does any among many stored ones.
std::string curve_section(const Curve& curve, const Rows& rows, bool among_many,
                          const Terminal& terminal) {
  constexpr std::size_t short_curve = 8;
  std::string text = terminal.paint(curve.sweep.name, Style::bold) + ": " + describe_ranges(curve);
  const auto is_like_first = [&](const CaseVerdict* row) {
    return row->verdict == rows.front()->verdict && row->reason == rows.front()->reason &&
           row->remarks.empty() &&
           (row->verdict >= Verdict::same || (row->verdict == Verdict::undecided && !row->gates));
  };
  const bool uneventful = (rows.size() > short_curve && std::ranges::all_of(rows, is_like_first)) ||
                          (among_many && std::ranges::all_of(rows, is_within_noise));
  if (uneventful) {
    const std::string& reason = rows.front()->reason;
    return "  " + text + (reason.empty() ? "" : ": " + reason) + "\n";
  }
  for (const std::string& sentence : explain(curve)) text += "\n  " + sentence;
  return "\n  " + text + "\n" + table_of(rows, terminal) + "\n";
}

/// Takes all but the worst of the rows that do not stand out, and gives a line in their place.
std::string sum_up_uneventful(Rows& rows) {
  constexpr int most_uneventful = 10;
  int shown = 0;
  std::vector<double> ratios;
  std::erase_if(rows, [&](const CaseVerdict* row) {
    if (!is_within_noise(row) || ++shown <= most_uneventful) return false;
    ratios.push_back(row->ratio->estimate);
    return true;
  });
  if (ratios.empty()) return "";
  return fmt::format("  and {}, from {} to {}; --json has them all.\n",
                     counted(ratios.size(), "more case"), format_change(std::ranges::min(ratios)),
                     format_change(std::ranges::max(ratios)));
}

}  // namespace

std::vector<const SideSeries*> new_sides(const Rows& rows) {
  std::vector<const SideSeries*> sides;
  for (const CaseVerdict* row : rows) sides.push_back(&row->new_side);
  return sides;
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

std::string render_cases(const Comparison& comparison, const Rows& rows, const Terminal& terminal) {
  constexpr std::size_t many = 40;
  const bool among_many = comparison.source == Source::files && rows.size() > many;
  std::map<std::string_view, const CaseVerdict*> off_curves;
  for (const CaseVerdict* row : rows) off_curves.emplace(row->name, row);
  std::string curves;
  for (const Curve& curve : comparison.curves) {
    if (curve.basis != rows.front()->basis) continue;
    Rows points;
    points.reserve(curve.sweep.points.size());
    for (const Sweep::Point& point : curve.sweep.points) {
      points.push_back(off_curves.at(point.name));
      off_curves.erase(point.name);
    }
    curves += curve_section(curve, points, among_many, terminal);
  }
  Rows lone = rows;
  std::erase_if(lone, [&](const auto* row) { return !off_curves.contains(row->name); });
  const std::string rest = among_many ? sum_up_uneventful(lone) : "";
  std::string text = (lone.empty() ? "" : table_of(lone, terminal)) + rest + curves;
  text = replace_all(text, "\n\n\n", "\n\n");
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

std::string render_waived(const Comparison& comparison, const Terminal& terminal) {
  if (comparison.waived.empty()) return "";
  Table table("<><<", {"case", "time", "until", "because"});
  for (const auto& [name, reason, expires, ratio] : comparison.waived) {
    table.add({name, ratio ? format_change(*ratio) : "", expires, reason});
  }
  return "\n" + terminal.paint("Waived", Style::bold) + "\n" + table.render(terminal);
}

const Curve* curve_through(const Comparison& comparison, const CaseVerdict& row) {
  for (const Curve& curve : comparison.curves) {
    const auto& points = curve.sweep.points;
    if (curve.basis == row.basis && std::ranges::count(points, row.name, &Sweep::Point::name) > 0) {
      return &curve;
    }
  }
  return nullptr;
}

}  // namespace lockstep
