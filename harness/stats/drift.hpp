#pragma once

#include <cstddef>
#include <vector>

#include "stats/trimmed.hpp"

namespace lockstep::stats {

/// How much identical code is taken to vary between runs (sd of the log), until that is known.
inline constexpr double assumed_drift = 0.12;
inline constexpr std::size_t runs_to_learn_drift = 3;

/// Today's log cost over that of earlier, separate runs. The error is that of predicting one more
/// run, so it holds the machine's drift.
Estimate change_since(const std::vector<double>& stored_seconds, double today_seconds);

}  // namespace lockstep::stats
