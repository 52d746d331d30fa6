#pragma once

#include <optional>
#include <string>

namespace lockstep {

/// The user's word on figures that do not explain themselves.
struct FigureHints {
  std::string regex;
  std::string unit;
  std::optional<bool> more_is_better;
};

}  // namespace lockstep
