#pragma once

#include <optional>
#include <string>

namespace lockstep {

/// This is what a figure in some other program's unit means. Verdicts go by cost, of which less is
/// better.
struct Unit {
  std::string metric;  ///< It is such as "bandwidth".
  std::string name;    ///< It is such as "MB/s".
  bool more_is_better = false;
  double scale = 1;
  /// It is such as "s/B" where the work of an iteration is not known.
  std::string cost_unit = "s";

  double cost(double figure) const { return more_is_better ? scale / figure : scale * figure; }
  double figure(double cost) const { return more_is_better ? scale / cost : cost / scale; }

  bool operator==(const Unit&) const = default;
};

/// This holds the user's word on figures that do not explain themselves.
struct FigureHints {
  std::string regex;
  std::string unit;
  std::optional<bool> more_is_better;
  std::string column{};  ///< This is the heading, in a CSV.

  bool any() const { return !(regex + unit + column).empty() || more_is_better.has_value(); }
};

}  // namespace lockstep
