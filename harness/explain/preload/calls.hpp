#pragma once

#include <atomic>
#include <ctime>
#include <string>

namespace lockstep::profiler {

/// This is the call into MPI or the heap that a thread is in.
struct Call {
  const char* name = nullptr;
  const void* caller = nullptr;
};

/// It is safe in a signal handler.
Call current_call();

void count_calls(bool on);

/// Gives a line for each kind of call that was counted, as in kernel_timer_report.hpp.
std::string report_calls();

/// Gives the C library's own, which nothing here watches.
int read_clock(clockid_t clock, timespec* time);

}  // namespace lockstep::profiler
