#pragma once

#include <vector>

#include "base/thread_timer.hpp"

namespace lockstep::worker {

/// While it lives, this process's working threads run only in slot `slot` of every `slots`.
/// The slots follow the host's clock, so sides take turns in a loop that never returns to Lockstep.
///
/// Each thread sleeps through the other slots in a signal handler. Timers that send SIGSTOP and
/// SIGCONT will not do: since Linux 6.13, a timer whose signal was discarded never fires again.
class TimeSlots {
 public:
  TimeSlots(int slot, int slots);

 private:
  std::vector<ThreadTimer> timers_;
};

}  // namespace lockstep::worker
