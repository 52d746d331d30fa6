#pragma once

#include <optional>

#include "cli/experiment_flags.hpp"
#include "side/old_commit.hpp"

/// Reads the terms of the old side's gate: its selection of cases, and its rules. Each function
/// gives nothing where the old side has no terms of its own, so that today's hold alone.
namespace lockstep::commands {

/// Under CTest, those are the terms of the commit's own gate. Otherwise they are today's flags,
/// with the commit's file of rules.
std::optional<Experiment> terms_of_commit(const OldCommit& old, const ExperimentFlags& today,
                                          const fs::path& worker, Notes& notes);

/// A baseline may be far older than the last change to the rules that was merged. So its terms are
/// today's flags, with the rules as they were where HEAD left the main branch.
std::optional<Experiment> terms_of_baseline(const Baseline& baseline, const ExperimentFlags& today,
                                            const fs::path& worker, Notes& notes);

}  // namespace lockstep::commands
