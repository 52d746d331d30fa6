#pragma once

#include <ctime>

namespace lockstep::worker {

/// While it lives, this process runs only in slot `slot` of every `slots`, with all its threads.
/// The slots follow the host's clock, so sides take turns in a loop that never returns to Lockstep.
class TimeSlots {
 public:
  TimeSlots(int slot, int slots);
  TimeSlots(const TimeSlots&) = delete;
  TimeSlots& operator=(const TimeSlots&) = delete;
  ~TimeSlots();

 private:
  timer_t resume_;
  timer_t stop_;
};

}  // namespace lockstep::worker
