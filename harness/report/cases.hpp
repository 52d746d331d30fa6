#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "results/comparison.hpp"

namespace lockstep {

using Rows = std::vector<const CaseVerdict*>;

template <class Wanted>
Rows rows_where(const Comparison& comparison, const Wanted& wanted) {
  Rows rows;
  for (const CaseVerdict& row : comparison.cases) {
    if (wanted(row)) rows.push_back(&row);
  }
  return rows;
}

std::vector<const SideSeries*> new_sides(const Rows& rows);

/// Iterations a second, or "-".
std::string format_rate_of(const std::optional<double>& seconds);

/// The same in the case's own unit, unless the `unit` that its table shares is empty.
std::string format_figure(const std::string& name, const SideSeries& series,
                          const std::optional<double>& seconds, const std::string& unit);

/// The rows that lie on no curve as one table, and then each curve with its own. All have one
/// basis.
std::string render_cases(const Comparison& comparison, const Rows& rows, const Terminal& terminal);

/// Empty if nothing was.
std::string render_waived(const Comparison& comparison, const Terminal& terminal);

/// Null if the row lies on none.
const Curve* curve_through(const Comparison& comparison, const CaseVerdict& row);

}  // namespace lockstep
