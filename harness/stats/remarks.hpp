#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace lockstep::judge {

/// Gives the ratio of the two executables as they are. It gives nothing unless they had rounds of
/// their own.
std::optional<double> as_built_ratio(const CaseSeries& pair);

/// Says what a user should know of a case that `row` does not show. `background` is its charge.
std::vector<std::string> remarks_on(const CaseSeries& pair, const Finding& row, double background);

}  // namespace lockstep::judge
