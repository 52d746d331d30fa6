#pragma once

#include <atomic>
#include <ctime>
#include <string>

namespace lockstep::profiler {

/// The call into MPI or the heap that a thread is in.
struct Call {
  const char* name = nullptr;
  const void* caller = nullptr;
};

/// Safe in a signal handler.
Call current_call();

void count_calls(bool on);

/// A line for each kind of call that was counted, as in kernel_timer_report.hpp.
std::string report_calls();

/// The C library's own, which nothing here watches.
int read_clock(clockid_t clock, timespec* time);

}  // namespace lockstep::profiler
