#pragma once

#include <string>
#include <utility>

#include "model/baseline.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"
#include "stats/compare.hpp"

namespace lockstep {

/// This says what the comparison with a baseline's stored figures counts for.
enum class StoredRole {
  remark,    ///< It counts for nothing, unless confirm_slowdowns finds otherwise.
  can_fail,  ///< `slower` fails the gate: the system's software has changed.
  gates,     ///< Every verdict counts, beside the live ones.
  alone      ///< Every verdict counts, and there are no live ones.
};

/// Holds today's runs against a baseline's.
class StoredFigures {
 public:
  StoredFigures(const Baseline& baseline, const Experiment& experiment, judge::Drifts drifts,
                int tests)
      : baseline_(baseline),
        experiment_(experiment),
        pairing_{judge::Pairing::Kind::since_baseline, tests, std::move(drifts)} {}

  /// Adds a row with a stored basis for each case that both have measured.
  void add_verdicts(Comparison& comparison, const Run& today, StoredRole role) const;

  /// It is meant for rows that are remarks. Those that are slower by far more than any machine
  /// drifts are measured again, and count if that holds: something that both sides share has
  /// changed, unseen.
  void confirm_slowdowns(Comparison& comparison, const Side& old_side) const;

  /// Says in a report what the stored figures count for, and what their drift is taken to be.
  std::string describe(StoredRole role, const Run& today) const;

 private:
  Comparison compare(const Run& today) const;

  bool is_far_slower(const Finding& row, double cpu_share) const;

  const Baseline& baseline_;
  const Experiment& experiment_;
  judge::Pairing pairing_;
};

}  // namespace lockstep
