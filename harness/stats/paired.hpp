#pragma once

#include <optional>

#include "model/rules.hpp"
#include "model/samples.hpp"
#include "stats/sequential.hpp"

/// This file leads from a case's rounds and long runs on two sides, measured at the same time, to
/// its verdict.
namespace lockstep::judge {

struct Criteria {
  double threshold = 0.02;
  int tests = 1;  ///< This says how many verdicts share the false alarm rate.
  double ceiling = 0.1;
};

Criteria criteria_for(const CaseSeries& pair, const Rules& rules, int tests);

Finding verdict_of(const CaseSeries& pair, const Criteria& asked);

/// Nothing once the verdict stands, or no more measuring can give one.
std::optional<NextJob> need_of(const CaseSeries& pair, const Criteria& asked);

/// Does the same, for one who asks only on which side of `boundary`, a fraction, the ratio lies.
std::optional<NextJob> need_to_place(const CaseSeries& pair, double boundary);

/// Gives `row` its verdict if its two sides cannot be compared, and says whether it did.
bool judge_incomparable(Finding& row);

}  // namespace lockstep::judge
