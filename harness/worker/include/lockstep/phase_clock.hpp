#pragma once

#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep {

/// Splits a step's time into named parts. Wait for the device before each lap.
class PhaseClock {
 public:
  using Totals = std::vector<std::pair<std::string_view, double>>;

  /// Forgets all laps, and starts the next one now.
  void reset() {
    totals_.clear();
    last_ = Clock::now();
  }

  /// Books the time since the previous lap to `phase`, which must outlive the clock.
  void lap(std::string_view phase) {
    const Clock::time_point now = Clock::now();
    const double seconds = std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    for (auto& [name, total] : totals_) {
      if (name == phase) {
        total += seconds;
        return;
      }
    }
    totals_.emplace_back(phase, seconds);
  }

  const Totals& totals() const { return totals_; }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
  Totals totals_;
};

}  // namespace lockstep
