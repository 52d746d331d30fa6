#include "worker/time_slots.hpp"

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

void sleep_until_slot(int /*signal*/, siginfo_t* /*origin*/, void* /*interrupted*/) {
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
    threads.insert(this_thread_id());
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
  handle_timer_signal(SIGVTALRM, sleep_until_slot);

  const std::set<pid_t> threads = working_threads();
  const itimerspec slot_ends{to_timespec(period), to_timespec(slot_start() + slot_length)};
  for (const pid_t thread : threads) {
    const ThreadTimer& timer = timers_.emplace_back(CLOCK_MONOTONIC, SIGVTALRM, thread);
    // A thread may have ended since.
    if (!timer.exists() && errno != EINVAL) checked(-1, "create a timer");
    timer.set(slot_ends, TIMER_ABSTIME);
  }
}

}  // namespace lockstep::worker
