#pragma once

#include <optional>
#include <string>

namespace lockstep {

/// The user's word on figures that do not explain themselves.
struct FigureHints {
  std::string regex;
  std::string unit;
  std::optional<bool> more_is_better;
  std::string column{};  ///< The heading, in a CSV.

  bool any() const { return !(regex + unit + column).empty() || more_is_better.has_value(); }
};

}  // namespace lockstep
