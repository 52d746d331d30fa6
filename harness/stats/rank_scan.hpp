#pragma once

#include <optional>
#include <span>

namespace lockstep::stats {

/// How many values come before the place where they differ most from those after, by the
/// Mann-Whitney statistic. Nothing unless values in random order have such a place with a chance
/// under `rate`. `damping` shrinks the statistic first.
std::optional<std::size_t> split_by_rank(std::span<const double> values, double rate,
                                         double damping = 1);

}  // namespace lockstep::stats
