#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/resources.hpp"
#include "model/samples.hpp"

namespace lockstep {

/// Gives what a case says of its threshold and its turns, or else what its name's family has by
/// default.

double own_threshold(std::string_view case_name, const Workload& workload);

/// 0 leaves it to the harness.
double own_turn_seconds(std::string_view case_name, const Workload& workload);

/// This holds what a project's lockstep.toml says of some cases.
struct Rule {
  std::string pattern;
  std::function<bool(const std::string& name)> matches;
  std::string reason;
  /// It is a threshold, a ceiling, or the most that a waiver lets pass.
  std::optional<double> amount;
  std::string expires;    ///< It is a waiver's last day, such as "2027-01-31".
  std::string program{};  ///< If it is set, the rule is only for the worker of this name.
};

/// This says how much a rank's peak memory may grow: by a fraction, or by bytes.
struct MemoryLimit {
  double fraction = 0;
  double bytes = 0;
};

/// This holds what counts as slower, by a project's file and by flags. In each list, the first rule
/// that matches holds.
struct Rules {
  std::string file;
  std::string digest;
  std::vector<Rule> thresholds;
  std::vector<Rule> exclusions;
  std::vector<Rule> waivers;
  std::optional<double> threshold{};
  ResourceLimits limits{};
  std::optional<MemoryLimit> memory_limit{};
  std::vector<Rule> ceilings{};
  /// This says why each CTest gate was removed.
  std::map<std::string, std::string> dropped_gates{};
  bool fail_skipped = false;

  /// The old side's thresholds and ceilings hold too, so that a change cannot loosen its own gate.
  std::shared_ptr<const Rules> old_rules{};

  /// Gives the slowdown that a case may have and still pass, as a fraction.
  double threshold_for(const std::string& case_name, const Workload& workload = {}) const;

  /// Gives the least of its sides', so that no commit can raise the threshold that it is judged by.
  double threshold_for(const CaseSeries& series) const;

  /// Gives the slowdown that must be ruled out before an undecided case with this threshold may
  /// pass.
  double ceiling_for(const std::string& case_name, double case_threshold) const;
};

/// This is what a report says of a case, or of a gate, that the change itself has treated
/// differently.
struct GateChange {
  std::string name;
  std::string text;
};

/// This is a slowdown that was let pass.
struct Waived {
  std::string name;
  std::string reason;
  std::string expires;
  std::optional<double> cost_ratio;
};

}  // namespace lockstep
