#pragma once

#include <optional>
#include <string>

#include "report/document.hpp"
#include "report/outputs/markup.hpp"

namespace lockstep::report {

/// Its scale is logarithmic, so that equal ratios look equal.
Markup to_svg(const Chart& chart);

/// Gives the symbol with a space after it, or nothing for a verdict that has none.
std::string symbol_of(const std::optional<Verdict>& verdict);

}  // namespace lockstep::report
