#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/comparison.hpp"
#include "model/rules.hpp"
#include "stats/drift.hpp"

namespace lockstep::judge {

/// This holds, by case: the sd of its runs, as the error of an estimate.
using Drifts = std::map<std::string, stats::Estimate>;

/// This says how the figures of two runs belong together, which tells what their noise is.
struct Pairing {
  enum class Kind {
    /// They were measured at the same time. They have the same cases, in the same order.
    lock_step,
    separate_runs,   ///< Each has its own repeats, made at any time.
    since_baseline,  ///< The new one is one more run of a machine that drifts.
    untimed          ///< Only their GPU kernels are known.
  };

  Kind kind;
  int tests = 1;  ///< This says how many verdicts share the false alarm rate.
  Drifts drifts{};
  std::optional<double> noise{};  ///< Between two separate runs, if the user knows it.
};

/// Gives a verdict on each case and each GPU kernel, the worst first. Waivers come after this, once
/// all the rows that may count are there.
Comparison compare(const Run& before, const Run& after, const Pairing& pairing, const Rules& rules);

/// Does that for runs that were not measured side by side. Throws if they have no case in common.
Comparison compare_separate_runs(const Run& before, const Run& after, const Rules& rules = {},
                                 std::optional<double> noise = {}, Drifts drifts = {});

}  // namespace lockstep::judge

namespace lockstep {

/// Lets the slowdowns pass that the rules waive on `today`, such as "2027-01-31", and notes what
/// else the rules did. A failure is never waived.
void apply_rules(Comparison& comparison, const Rules& rules, const std::string& today);

/// Gives a case that is known only by its cost in separate runs.
CaseRun case_of_repeats(std::string name, Workload workload, std::vector<double> repeats);

}  // namespace lockstep
