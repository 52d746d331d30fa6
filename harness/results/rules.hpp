#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "results/resources.hpp"
#include "results/samples.hpp"

namespace lockstep {

/// What a project's lockstep.toml says of some cases.
struct Rule {
  std::string pattern;
  std::function<bool(const std::string& name)> matches;
  std::string reason;
  std::optional<double> amount;  ///< A threshold; or the most that a waiver lets pass.
  std::string expires;           ///< A waiver's last day, such as "2027-01-31".
};

/// How much a rank's peak memory may grow: by a fraction, or by bytes.
struct MemoryLimit {
  double fraction = 0;
  double bytes = 0;
};

/// What counts as slower, by a project's file and by flags. In each list, the first that matches
/// holds.
struct Rules {
  std::string file;
  std::string digest;
  std::vector<Rule> thresholds;
  std::vector<Rule> exclusions;
  std::vector<Rule> waivers;
  std::optional<double> threshold{};
  ResourceLimits limits{};
  std::optional<MemoryLimit> memory_limit{};

  /// The slowdown that a case may have and still pass, as a fraction.
  double threshold_for(const std::string& case_name, const Workload& workload = {}) const;

  /// The least of its sides', so that no commit can raise the threshold that it is judged by.
  double threshold_for(const CaseSeries& series) const;
};

/// A slowdown that was let pass.
struct Waived {
  std::string name;
  std::string reason;
  std::string expires;
  std::optional<double> cost_ratio;
};

}  // namespace lockstep
