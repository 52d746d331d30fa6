#pragma once

#include <string>

#include "side/resolve.hpp"
#include "study/compare_sides.hpp"
#include "study/gate_terms.hpp"

namespace lockstep {

struct CheckRequest {
  SideSpec old_side;  ///< Its source is a FromCommit or a FromBaseline, which `check` completes.
  Experiment experiment;
  TermsReader terms;
  BaselineFolder baselines;
  bool gate_system = false;
  std::string record_command;  ///< The message names this when there is no baseline.
  Scope scope;
};

/// Asks whether today's side is slower than that of a git commit or a baseline. With a baseline, it
/// also asks whether the system has got slower.
Comparison check(const Side& today, const CheckRequest& request);

/// Fills the cache with the old side, and runs nothing. With no commit, it does so for every
/// baseline, as the machine that will measure is not known. It returns a line for each.
std::string build_old_sides(const Side& today, const CheckRequest& request);

}  // namespace lockstep
