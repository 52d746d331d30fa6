#pragma once

#include <functional>
#include <optional>

#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "side/resolve.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Reads the terms of the old side's gate: its selection of cases, and its rules. Each function
/// gives nothing where the old side has no terms of its own, so that today's hold alone.

/// Only the command line knows its flags, so it lends these ways to read them again.
struct TermsReader {
  fs::path rules_file;  ///< Today's rules are in this file, which need not exist.

  /// Gives today's flags with another file of rules, or with none if the path is empty.
  std::function<Experiment(const fs::path& file, const fs::path& worker)> with_rules;

  std::function<Experiment(const CTestGate& gate)> of_gate;
};

/// Under CTest, those are the terms of the commit's own gate. Otherwise they are today's flags,
/// with the commit's file of rules.
std::optional<Experiment> terms_of_commit(const Side& old, const TermsReader& today,
                                          const fs::path& worker, Notes& notes);

/// A baseline may be far older than the last change to the rules that was merged. So its terms are
/// today's flags, with the rules as they were where HEAD left the main branch.
std::optional<Experiment> terms_of_baseline(const Baseline& baseline, const TermsReader& today,
                                            const fs::path& worker, Notes& notes);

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
