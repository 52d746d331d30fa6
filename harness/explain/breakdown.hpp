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

/// This is one rank's thread.
struct Lane {
  int rank = 0;
  int thread = 0;

  auto operator<=>(const Lane&) const = default;
};

/// This says where one side spent an activity's time. All figures are shares of its step.
struct Use {
  double share = 0;
  double share_elsewhere = 0;  ///< This part lies on the threads that are not the busiest.
  std::string label{};         ///< This names the one kernel that it runs in, as "kernel/LABEL".
  std::map<std::string, double> callers{};
  std::set<std::pair<std::string, std::string>> calling_code{};  ///< It goes by library and symbol.
  std::map<std::pair<std::string, std::string>, std::map<std::uint64_t, double>>
      code{};  ///< It goes by library and symbol, then offset.
};

struct Part {
  Activity activity;

  Pair<Use> uses{};
  std::vector<double> added{};  ///< There is one figure for each launch. Those of all parts sum to
                                ///< the launch's log ratio.

  const std::string& label() const {
    return uses[uses[1].share < uses[0].share / 20 ? 0 : 1].label;
  }
};

/// This is a step's time, split into parts that add up.
struct Breakdown {
  std::vector<Part> parts;
  std::vector<Part> labels;
  std::vector<double> log_ratios;
  /// The parts are theirs, as the others wait for them. It is empty if that is all of them.
  std::vector<Lane> busiest;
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
