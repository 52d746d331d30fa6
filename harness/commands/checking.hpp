#pragma once

#include "build/recipe.hpp"
#include "measure/settings.hpp"
#include "measure/side.hpp"
#include "results/comparison.hpp"
#include "sides/old_side.hpp"

namespace lockstep {

struct CheckRequest {
  OldSideSpec old_side;
  Side new_side;
  bool gate_system = false;
  std::string record_command;  ///< For the message when there is no baseline.
};

[[noreturn]] void fail_without_baseline(const BaselineFolder& baselines, const Fingerprint& print,
                                        const std::string& record_command);

/// Asks whether the build got slower than the baseline's, and whether the system did.
Comparison check_baseline(const CheckRequest& request, const BaselineFolder& baselines,
                          const Settings& settings);

/// Asks whether the build is slower than that of a git commit.
Comparison check_commit(const CheckRequest& request, const Settings& settings);

}  // namespace lockstep
