#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "model/placement.hpp"

namespace lockstep {

using LaunchKinds = std::bitset<64>;

/// Claims of different groups never share a launch.
struct LaunchGroup {
  bool code_moves = false;
  bool alternates = false;
  Shifts loop_shifts{};

  bool operator==(const LaunchGroup&) const = default;
};

/// This is an open case's claim on the budget.
struct CaseRequest {
  LaunchKinds kinds = 1;  ///< Its next job can be done in a launch of any of these kinds.
  double spent = 0;       ///< It has taken these seconds so far.
  double next = 0;        ///< Its next job should take these seconds.
  double excess_over_threshold = 0;
  bool has_round = false;
  LaunchGroup group{};
  bool is_unverified = false;
  bool cannot_wait = false;  ///< Its next job is due whatever the time.
};

struct LaunchPlan {
  std::size_t kind = 0;
  std::vector<std::size_t> requests;  ///< Their indices, the most urgent first; none ends the run.
};

struct Budget {
  double seconds = 60;
  double overtime = 0;           ///< Only suspects and unverified cases get these further seconds.
  bool a_round_for_each = true;  ///< That holds whatever the time.
};

/// Says what suspects and unverified cases get on top of a budget.
double overtime_for(double budget);

/// Shares a budget among cases by cost. It knows no clock and no process, so the same seed and the
/// same claims give the same launches.
class Scheduler {
 public:
  Scheduler(const Budget& budget, std::uint64_t seed) : budget_(budget), random_(seed) {}

  void set_budget(const Budget& budget) { budget_ = budget; }

  /// Says whether the claim's job may start, `elapsed` seconds into the run.
  bool admits(const CaseRequest& request, double elapsed) const;

  /// `launch_seconds` is what starting and ending the sides takes.
  LaunchPlan next_launch(std::span<const CaseRequest> requests, double elapsed,
                         double launch_seconds);

 private:
  Budget budget_;
  std::mt19937_64 random_;
};

}  // namespace lockstep
