#pragma once

#include <ctime>
#include <optional>

#include "model/placement.hpp"

namespace lockstep::worker {

/// Notes where the calling thread is at each tick of the kernel, for as long as it lives. Its timer
/// counts CPU time, so it never wakes a case that sleeps.
class HotLoopSampler {
 public:
  HotLoopSampler();
  HotLoopSampler(const HotLoopSampler&) = delete;
  HotLoopSampler& operator=(const HotLoopSampler&) = delete;
  ~HotLoopSampler();

  /// It gives false once the samples have shown a hot loop, or that there is none.
  bool needs_more() const;

  HotLoop hot_loop() const;

 private:
  std::optional<timer_t> timer_;
};

}  // namespace lockstep::worker
