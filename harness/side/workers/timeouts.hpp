#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

#include "base/process/interrupt.hpp"

namespace lockstep {

/// How long to wait for each side's answers. One that has hung has failed the run already, so its
/// other cases get a short time-out, and after a few hangs in a row they are not tried.
class Timeouts {
 public:
  explicit Timeouts(Seconds timeout) : timeout_(timeout) {}

  Seconds with(std::size_t side) const {
    if (!hangs_in_a_row_.contains(side)) return timeout_;
    return std::clamp(10 * longest_wait_, std::min(timeout_, std::max(timeout_ / 20, Seconds(1))),
                      timeout_);
  }

  void answered(std::size_t side, Seconds longest_wait) {
    longest_wait_ = std::max(longest_wait_, longest_wait);
    if (hangs_in_a_row_.contains(side)) hangs_in_a_row_[side] = 0;
  }

  /// Returns whether to give the side up.
  bool hung(std::size_t side) { return ++hangs_in_a_row_[side] >= max_hangs_in_a_row; }

  static constexpr int max_hangs_in_a_row = 3;

 private:
  Seconds timeout_;
  Seconds longest_wait_{0};
  std::map<std::size_t, int> hangs_in_a_row_;  ///< Of the sides that have ever hung.
};

}  // namespace lockstep
