#pragma once

#include <cstdint>

#include "base/thread_timer.hpp"
#include "model/placement.hpp"

namespace lockstep::worker {

/// Notes where the calling thread is at each tick of the kernel, for as long as it lives. That
/// timer counts CPU time, so it never wakes a case that sleeps.
class HotLoopSampler {
 public:
  HotLoopSampler();

  /// On a busy CPU, a thread gets to run right after a tick, and a short turn is over before the
  /// next. So once ticks have been missed, the wall clock samples a turn, unless the last one
  /// slept.
  void begin_turn();
  void end_turn();

  /// It gives false once the samples have shown a hot loop, or that there is none.
  bool needs_more() const;

  /// Gives the loop that the last sampler found. Its code is empty if there is none.
  static HotLoop hot_loop();

 private:
  ThreadTimer cpu_timer_;
  ThreadTimer wall_timer_;
  double cpu_seconds_at_start_;
  std::int64_t sleeps_before_turn_ = 0;
  bool has_slept_ = true;
};

}  // namespace lockstep::worker
