#pragma once

#include <cstddef>
#include <vector>

#include "stats/estimate.hpp"

namespace lockstep::stats {

/// This says how much identical code is taken to vary between runs (sd of the log), until that is
/// known.
inline constexpr double assumed_drift = 0.12;
inline constexpr std::size_t runs_to_learn_drift = 3;

/// Today's log cost over that of earlier, separate runs. The error is that of predicting one more
/// run, so it holds the machine's drift. `known` is that drift as a history has it, which is used
/// if it comes from more runs.
Estimate change_since(const std::vector<double>& stored_seconds, double today_seconds,
                      const Estimate& known = {});

/// This says how much two runs of identical code are taken to differ (sd of the log of their
/// ratio), where files hold too few to tell.
inline constexpr double assumed_noise = 0.10;

struct Change {
  Estimate estimate;
  bool is_learnt = false;  ///< Its error comes from the runs, and not from the assumed noise.
};

/// The log of the new median cost over the old, from separate runs that were not paired.
/// `rounding_error` is an error that more runs do not lessen. A few runs bound their own spread so
/// loosely that `noise` may say more; whichever gives the smaller margin at `tail` is taken.
/// `known` is as above.
Change change_between(const std::vector<double>& old_costs, const std::vector<double>& new_costs,
                      double rounding_error, double noise, double tail, const Estimate& known = {});

}  // namespace lockstep::stats
