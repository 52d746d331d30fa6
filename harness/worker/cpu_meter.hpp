#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <vector>

#include "base/files.hpp"

namespace lockstep::worker {

std::int64_t sleeps_of_this_thread();

/// This says where a span of time went, in seconds, as the thread that times the cases saw it.
struct CpuUse {
  double wall = 0;
  double own = 0;     ///< This thread was running.
  double queued = 0;  ///< It could have run, and had no CPU.
  /// This is the CPU time of its child processes, and of threads outside its team.
  double helpers = 0;
  double rivals = 0;   ///< This is that of all the program's threads that may have taken its CPU.
  bool slept = false;  ///< It gave its CPU up.

  /// Gives the part of `lost` that the program's own threads cannot have caused.
  double outside_part(double lost) const { return lost > rivals ? lost - rivals : 0; }
};

/// Reads the kernel's accounts of the thread that made it, and of that thread's OpenMP team.
class CpuMeter {
 public:
  CpuMeter();

  /// Looks again for the team and for child processes, which a set-up may have started.
  void find_threads();

  /// Gives the use since the last lap.
  CpuUse lap();

  double seconds_since_lap() const;

 private:
  struct Totals {
    std::chrono::steady_clock::time_point time;
    double own = 0;
    double queued = 0;
    double team = 0;  ///< It is without this thread.
    double all = 0;
    long sleeps = 0;
  };

  Totals read() const;

  Descriptor schedstat_;
  std::vector<clockid_t> team_;
  std::vector<clockid_t> children_;
  bool team_has_room_ = true;
  Totals last_;
};

}  // namespace lockstep::worker
