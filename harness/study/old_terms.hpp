#pragma once

#include <optional>

#include <functional>
#include "model/experiment.hpp"
#include "side/resolve.hpp"

/// Reads the terms of the old side's gate: its selection of cases, and its rules. Each function
/// gives nothing where the old side has no terms of its own, so that today's hold alone.
namespace lockstep {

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

}  // namespace lockstep
