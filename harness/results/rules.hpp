#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// What a project's lockstep.toml says of some cases.
struct Rule {
  std::string pattern;
  std::function<bool(const std::string& name)> matches;
  std::string reason;
  std::optional<double> amount;  ///< A threshold; or the most that a waiver lets pass.
  std::string expires;           ///< A waiver's last day, such as "2027-01-31".
};

/// In each list, the first that matches holds.
struct Rules {
  std::string file;
  std::string digest;
  std::vector<Rule> thresholds;
  std::vector<Rule> exclusions;
  std::vector<Rule> waivers;
};

/// A slowdown that was let pass.
struct Waived {
  std::string name;
  std::string reason;
  std::string expires;
  std::optional<double> cost_ratio;
};

}  // namespace lockstep
