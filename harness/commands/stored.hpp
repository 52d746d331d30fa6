#pragma once

#include "measure/probe.hpp"
#include "results/baseline.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"

namespace lockstep {

/// What the comparison with a baseline's stored figures counts for.
enum class StoredRole {
  remark,    ///< Nothing, unless confirm_stored_slowdowns finds otherwise.
  can_fail,  ///< `slower` fails the gate: the system's software has changed.
  gates,     ///< Every verdict counts, beside the live ones.
  alone      ///< Every verdict counts, and there are no live ones.
};

/// Adds a row with a stored basis for each case that was measured `today`. When they stand alone,
/// also for the cases that failed, were skipped, are new or are gone.
void add_stored_verdicts(Comparison& comparison, const Baseline& baseline, const Result& today,
                         StoredRole role, const Settings& settings, int tests);

/// For rows that are remarks. Those that are slower by far more than any machine drifts are
/// measured again, and count if that holds: something that both sides share has changed, unseen.
void confirm_stored_slowdowns(Comparison& comparison, const Baseline& baseline,
                              const ProbedSide& old_side, const Settings& settings, int tests);

}  // namespace lockstep
