#pragma once

#include <cstdint>
#include <optional>
#include <thread>
#include <vector>

#include "worker/cpu_meter.hpp"

namespace lockstep::worker {

/// Finds how much of a loop's manual time was lost to other programs.
///
/// Only the case knows which part of an iteration it times. But the rest of the iteration shows as
/// the wall time that it did not report. By as much as that rest took longer than it does when
/// undisturbed, a delay fell outside the timed part.
class ManualTimeMeter {
 public:
  /// Forgets what it has learnt of the last case.
  void open_case();

  /// `is_paused` says that the other side will stop this thread, which then sleeps and is not
  /// queued.
  void begin_turn(bool is_paused);

  /// The wrappers of Google Benchmark's timer call these.
  void start_loop();
  void add_iteration(double seconds);
  void finish_loop();

  /// Gives the delay inside the turn's last `loops` loops, which are those that are reported. It
  /// gives nothing if they were out of the wrappers' sight, as in a shared library.
  std::optional<double> end_turn(std::int64_t loops);

  /// Notes that the case has reported `timed` seconds while `wall` passed.
  void compare_clocks(double timed, double wall);

  /// Says whether the case has ever reported more time than had passed, as a model's clock can. A
  /// delayed turn cannot show that, so the answer outlasts the turn.
  bool has_outrun_host_clock() const { return has_outrun_host_clock_; }

  /// Says whether some iterations have run undisturbed. Until then, part of each delay is left in.
  bool knows_untimed_part() const { return untimed_.has_value(); }

 private:
  bool is_own_thread() const { return std::this_thread::get_id() == thread_; }
  void close_span();

  CpuMeter meter_;
  std::thread::id thread_ = std::this_thread::get_id();
  bool is_in_turn_ = false;
  bool is_paused_ = false;
  bool has_outrun_host_clock_ = false;
  /// These are the fewest seconds that an iteration has spent outside.
  std::optional<double> untimed_;
  double span_seconds_ = 0;  ///< These two count what has been reported since the last lap.
  std::int64_t span_iterations_ = 0;
  std::vector<double> delays_;  ///< There is one for each loop of the turn.
};

}  // namespace lockstep::worker
