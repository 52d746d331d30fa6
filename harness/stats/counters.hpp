#pragma once

#include <optional>

#include "model/samples.hpp"

namespace lockstep::stats {

/// Gives the counters of a plain loop's turns. A rate is kept as an amount for one iteration, so
/// that it can be shown for the very time that is judged. One that is a time or a running total is
/// left out, as it would only tell of one turn.
Counters counters_in(const Turns& turns);

/// Widens a side's counts of its work by those of some more runs.
void count_work(std::map<std::string, WorkCount>& counts, const Turns& turns);

/// This is a change in what one iteration processes.
struct WorkChange {
  std::string unit;
  double before;
  double after;

  double ratio() const { return after / before; }
};

/// Goes by items if both sides count those, and otherwise by bytes. It gives nothing if the count
/// is as it was.
std::optional<WorkChange> work_change(const SideSeries& before, const SideSeries& after);

}  // namespace lockstep::stats
