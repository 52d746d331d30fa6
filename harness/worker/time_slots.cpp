#include "worker/time_slots.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <set>

#include "base/files.hpp"
#include "worker/idle.hpp"

namespace lockstep::worker {
namespace {

/// It is no multiple of a kernel's tick, which would then always fall to one side.
constexpr std::int64_t slot_length = 4'700'000;
constexpr std::int64_t second = 1'000'000'000;

// It is in nanoseconds. The signal handler reads them.
std::atomic<std::int64_t> period = slot_length;
std::atomic<std::int64_t> slot_offset = 0;

timespec to_timespec(std::int64_t nanoseconds) {
  return {nanoseconds / second, nanoseconds % second};
}

/// Gives the start of this side's present slot, or else of its next one.
std::int64_t slot_start() {
  timespec time{};
  ::clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * second + time.tv_nsec;
  const std::int64_t latest = now - (now - slot_offset) % period;
  return now < latest + slot_length ? latest : latest + period;
}

void sleep_until_slot(int /*signal*/) {
  const timespec start = to_timespec(slot_start());
  ::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &start, nullptr);
}

/// Gives the OpenMP team, and any other thread that is running. One that waits in a system call
/// needs no pause, and might not expect an interruption.
std::set<pid_t> working_threads() {
  std::set<pid_t> threads;
  std::mutex mutex;
  on_each_thread([&](int /*thread*/) {
    const std::scoped_lock lock(mutex);
    threads.insert(static_cast<pid_t>(::syscall(SYS_gettid)));
  });
  for (const fs::path& task : folder_entries("/proc/self/task")) {
    if (read_file(task / "status").value_or("").find("State:\tR") != std::string::npos)
      threads.insert(std::stoi(task.filename()));
  }
  return threads;
}

}  // namespace

TimeSlots::TimeSlots(int slot, int slots) {
  period = slots * slot_length;
  slot_offset = slot * slot_length;
  struct sigaction action {};  // It stays, since a last signal may outlive its timer.
  action.sa_handler = sleep_until_slot;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGVTALRM, &action, nullptr);

  const std::set<pid_t> threads = working_threads();
  const itimerspec slot_ends{to_timespec(period), to_timespec(slot_start() + slot_length)};
  for (const pid_t thread : threads) {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGVTALRM;
    event._sigev_un._tid = thread;
    timer_t timer{};
    if (::timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) {
      if (errno != EINVAL) checked(-1, "create a timer");
      continue;  // The thread has ended.
    }
    timers_.push_back(timer);
    ::timer_settime(timer, TIMER_ABSTIME, &slot_ends, nullptr);
  }
}

TimeSlots::~TimeSlots() {
  for (timer_t timer : timers_) ::timer_delete(timer);
}

}  // namespace lockstep::worker
