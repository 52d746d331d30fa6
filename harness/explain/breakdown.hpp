#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "explain/activities.hpp"
#include "stats/estimate.hpp"

namespace lockstep::explain {

/// One rank's thread.
struct Lane {
  int rank = 0;
  int thread = 0;

  auto operator<=>(const Lane&) const = default;
};

/// Where one side spent an activity's time. All figures are shares of its step.
struct Use {
  double share = 0;
  double share_elsewhere = 0;  ///< On the threads that are not the busiest.
  std::string label{};         ///< Of the one kernel that it runs in, as "kernel/LABEL".
  std::map<std::string, double> callers{};
  std::set<std::pair<std::string, std::string>> calling_code{};  ///< By library and symbol.
  std::map<std::pair<std::string, std::string>, std::map<std::uint64_t, double>>
      code{};  ///< By library and symbol, then offset.
};

struct Part {
  Activity activity;

  Pair<Use> uses{};
  std::vector<double>
      added{};  ///< In each launch. Those of all parts sum to the launch's log ratio.

  const std::string& label() const {
    return uses[uses[1].share < uses[0].share / 20 ? 0 : 1].label;
  }
};

/// A step's time, split into parts that add up.
struct Breakdown {
  std::vector<Part> parts;
  std::vector<Part> labels;
  std::vector<double> log_ratios;
  std::vector<Lane> busiest;  ///< The parts are theirs, as the others wait for them. Empty if that
                              ///< is all of them.
  bool has_other_ranks = false;
  bool by_label = false;
  int placements = 1;

  stats::Estimate estimate(const std::vector<double>& added) const {
    return stats::stratified_mean(added, placements);
  }
};

/// `expected` is the log ratio of the verdict.
Breakdown break_down(const Profiles& profiles, double expected);

}  // namespace lockstep::explain
