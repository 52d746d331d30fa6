#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/comparison.hpp"
#include "report/document.hpp"

namespace lockstep::report {

using Rows = std::vector<const Finding*>;

template <class Wanted>
Rows rows_where(const Comparison& comparison, const Wanted& wanted) {
  Rows rows;
  for (const Finding& row : comparison.cases) {
    if (wanted(row)) rows.push_back(&row);
  }
  return rows;
}

std::vector<const SideSeries*> new_sides(const Rows& rows);

/// Iterations a second, or "-".
std::string format_rate_of(const std::optional<double>& seconds);

/// Gives the same in the case's own unit, unless the `unit` that its table shares is empty.
std::string format_figure(const std::string& name, const SideSeries& series,
                          const std::optional<double>& seconds, const std::string& unit);

/// Says whether a verdict is a slowdown, a gain or a failure.
inline bool has_moved(Verdict verdict) {
  return verdict <= Verdict::slower || verdict == Verdict::faster;
}

/// Draws intervals on one logarithmic scale, which holds every estimate and no change.
class IntervalScale {
 public:
  void include(const std::optional<CostRatio>& ratio);
  TableCell cell(const std::optional<CostRatio>& ratio, Verdict verdict) const;

 private:
  double low_ = -0.05;
  double high_ = 0.05;
};

/// Adds the rows that lie on no curve as one table, and then each curve with its own. All have one
/// basis.
void add_cases(Section& section, const Comparison& comparison, const Rows& rows);

/// Gives a chart of each curve of these comparisons, which go by their cells' numbers or by "". The
/// largest losses come first.
Section curves_section(const std::vector<std::pair<std::string, const Comparison*>>& comparisons);

/// The result is null if the row lies on none.
const Curve* curve_through(const Comparison& comparison, const Finding& row);

/// For an undecided row with a ceiling: "at most 2.4% slower, and its threshold is 2%".
std::string describe_bound(const Finding& row);

}  // namespace lockstep::report
