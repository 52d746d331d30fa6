#pragma once

#include "results/samples.hpp"

namespace lockstep::stats {

/// The counters of a plain loop's turns. A rate is kept as an amount for one iteration, so that it
/// can be shown for the very time that is judged. One that is a time or a running total is left
/// out, as it would only tell of one turn.
Counters counters_in(const Turns& turns);

}  // namespace lockstep::stats
