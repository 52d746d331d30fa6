#pragma once

#include <optional>

#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "side/resolve.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Holds a check to the stricter of today's terms and the old side's, and reports where they
/// differ. Waivers are today's alone.
class GateTerms {
 public:
  /// `names` are those of today's cases or GPU kernels.
  GateTerms(Experiment today, std::optional<Experiment> old,
            const std::vector<protocol::CaseEntry>& names);

  const Experiment& experiment() const { return joint_; }

  /// The old side's gate cannot have covered a case that it lacks.
  void learn_old_cases(const std::vector<protocol::CaseEntry>& cases);

  /// Lists what the change loosens, and what it may leave out.
  void report(Comparison& comparison, const Side& old_side) const;

 private:
  void report_deselected(Finding& row, Comparison& comparison, const Side& old_side) const;
  std::string how_deselected(const std::string& name) const;

  Experiment today_;
  Experiment joint_;
  std::optional<Experiment> old_;
  std::set<std::string> todays_names_;
  std::vector<std::string> removed_;  ///< Today's side lacks these, and its rules leave them out.
  std::vector<GateChange> loosened_limits_;
};

/// Fails the comparison for each gate of the old side that is gone, unless the rules drop it.
void report_lost_gates(Comparison& comparison, const OldCommit& old, const Rules& rules);

}  // namespace lockstep
