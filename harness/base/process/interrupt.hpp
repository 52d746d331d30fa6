#pragma once

#include <poll.h>

#include <chrono>
#include <vector>

namespace lockstep {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point from_now(Seconds delay) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(delay);
}

/// This is not a std::exception, so that nothing on the way to main takes it for a fault.
struct Interrupted {
  int signal;
};

/// From now on, Ctrl-C, SIGTERM and SIGHUP make the next wait throw Interrupted, so that
/// destructors end the workers and remove drafts. Whatever the process is doing, it ends within a
/// second.
void catch_interrupts();

/// Ends this process as the signal would have.
[[noreturn]] void die_of(const Interrupted& interruption);

/// Waits until one of `watched` can be read. It gives false if the deadline came first.
bool wait_readable(std::vector<pollfd>& watched, Clock::time_point deadline);

}  // namespace lockstep
