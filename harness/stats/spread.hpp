#pragma once

#include "model/samples.hpp"

namespace lockstep::stats {

/// Nothing unless two ranks or more took part. A straggler took half as long again as the median
/// rank in each of three rounds or more. A case whose attribute "ranks" is "unequal" has none.
std::optional<Spread> spread_of(const SideSeries& series);

}  // namespace lockstep::stats
