#pragma once

#include <sched.h>

#include <functional>

namespace lockstep::worker {

/// Gives the size of this process's OpenMP team; 1 without OpenMP.
int team_size();

/// Calls `body` on each thread of that team, with the thread's number.
void on_each_thread(std::function<void(int)> body);

/// Holds the calling thread on number `index` of its allowed CPUs for a while.
class Pin {
 public:
  explicit Pin(int index);
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin();

 private:
  cpu_set_t allowed_{};
  bool pinned_ = false;
};

/// Calls `wait` while the OpenMP team sleeps, so that a waiting side uses no CPU whatever the
/// user's wait policy, and that policy is untouched during a turn.
///
/// Thread t wakes on number `first_cpu + t` of the CPUs allowed to it, and is then as free as
/// before. Unbound sides would otherwise settle on different CPUs, with different noise.
void idle_during(const std::function<void()>& wait, int first_cpu);

}  // namespace lockstep::worker
