#include "worker/cpu_meter.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/thread_timer.hpp"
#include "worker/idle.hpp"
#include "worker/machine/this_process.hpp"

namespace lockstep::worker {
namespace {

/// The second field of schedstat is the nanoseconds spent on a run queue.
double seconds_queued(int schedstat) {
  std::array<char, 96> text{};
  if (::pread(schedstat, text.data(), text.size() - 1, 0) <= 0) return 0;
  char* second = nullptr;
  std::strtod(text.data(), &second);
  return 1e-9 * std::strtod(second, nullptr);
}

}  // namespace

std::int64_t sleeps_of_this_thread() {
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

CpuMeter::CpuMeter() : schedstat_(::open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC)) {
  find_threads();
}

void CpuMeter::find_threads() {
  team_.clear();
  std::set<int> cpus;
  std::mutex mutex;
  on_each_thread([&](int thread) {
    const std::scoped_lock lock(mutex);
    for (const int cpu : allowed_cpus()) cpus.insert(cpu);
    if (thread > 0) ::pthread_getcpuclockid(::pthread_self(), &team_.emplace_back());
  });
  team_has_room_ = team_.size() < cpus.size();

  children_.clear();
  for (const std::string& child :
       split(read_file("/proc/thread-self/children").value_or(""), ' ')) {
    if (clockid_t clock{}; ::clock_getcpuclockid(std::stoi(child), &clock) == 0)
      children_.push_back(clock);
  }
  last_ = read();
}

CpuMeter::Totals CpuMeter::read() const {
  Totals totals;
  // The team first: reading a running thread's clock brings the process's up to date.
  for (const clockid_t thread : team_) totals.team += seconds_on(thread);
  for (const clockid_t child : children_) totals.all += seconds_on(child);
  totals.all += seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  totals.own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  totals.queued = seconds_queued(schedstat_.get());
  totals.sleeps = sleeps_of_this_thread();
  totals.time = std::chrono::steady_clock::now();
  return totals;
}

CpuUse CpuMeter::lap() {
  const Totals before = std::exchange(last_, read());
  CpuUse use;
  use.wall = std::chrono::duration<double>(last_.time - before.time).count();
  use.own = last_.own - before.own;
  use.slept = last_.sleeps > before.sleeps;
  use.queued = last_.queued - before.queued;
  // Time that a hypervisor took is on no run queue. Without schedstat, CPU time may be mere ticks.
  if (!use.slept && schedstat_.get() >= 0) use.queued = std::max(0.0, use.wall - use.own);

  const double team = std::max(0.0, last_.team - before.team);
  use.helpers = std::max(0.0, last_.all - before.all - use.own - team);
  use.rivals = use.helpers + (team_has_room_ ? 0 : team);
  return use;
}

double CpuMeter::seconds_since_lap() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - last_.time).count();
}

}  // namespace lockstep::worker
