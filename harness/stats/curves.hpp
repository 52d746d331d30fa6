#pragma once

#include <vector>

#include "model/curve.hpp"

namespace lockstep::stats {

/// Describes the timed rows that differ only in size. It changes no verdict.
std::vector<Curve> curves_of(const std::vector<Finding>& rows);

}  // namespace lockstep::stats
