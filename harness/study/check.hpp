#pragma once

#include <functional>
#include <string>

#include "cli/experiment_flags.hpp"
#include "model/experiment.hpp"
#include "side/old_side.hpp"
#include "stats/compare.hpp"

namespace lockstep {

struct CheckRequest {
  OldSideSpec old_side;
  LaunchSpec new_side;
  Experiment experiment;
  bool gate_system = false;
  std::string record_command;  ///< For the message when there is no baseline.
  std::function<judge::Drifts(const Fingerprint&)> drifts;  ///< What a history knows of a machine.
  const commands::ExperimentFlags& flags;  ///< They are read again with the old side's rules.
};

[[noreturn]] void fail_without_baseline(const BaselineFolder& baselines, const Fingerprint& print,
                                        const std::string& record_command);

/// Asks whether the build got slower than the baseline's, and whether the system did.
Comparison check_baseline(const CheckRequest& request, const BaselineFolder& baselines);

/// Asks whether the build is slower than that of a git commit.
Comparison check_commit(const CheckRequest& request);

/// Under --resources-only: against the latest baseline that has kernels for the same architecture,
/// wherever it was made.
Comparison check_kernels(const CheckRequest& request, const BaselineFolder& baselines);

Comparison check_kernels_of_commit(const CheckRequest& request);

}  // namespace lockstep
