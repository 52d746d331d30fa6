#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/process/interrupt.hpp"
#include "side/workers/launch.hpp"

namespace lockstep {

/// This says how long to wait for each side's answers. One that has hung has failed the run
/// already, so its other cases get a short time-out, and after a few hangs in a row they are not
/// tried.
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
  std::map<std::size_t, int> hangs_in_a_row_;  ///< Only the sides that have ever hung are in it.
};

using Launches = std::map<std::size_t, std::unique_ptr<Launch>>;  ///< They go by side.

/// Starts the sides of launch after launch. A slow start is mostly waiting, so those overlap.
class StartUp {
 public:
  using Spawn = std::function<std::unique_ptr<Launch>(std::size_t side)>;

  /// Returns once all ranks have called. After a SideFailure, `launches` holds the one that failed.
  void start(const std::vector<std::size_t>& sides, const Spawn& spawn, Launches& launches);

  /// The result is empty unless starts that overlapped have failed.
  const std::string& note() const { return note_; }

 private:
  Seconds quickest_ = Seconds::max();  ///< It is that of one side alone.
  std::string note_;
};

}  // namespace lockstep
