#include "worker/time_slots.hpp"

#include <csignal>
#include <cstdint>

#include "base/descriptor.hpp"

namespace lockstep::worker {
namespace {

/// No multiple of a kernel's tick, which would then always fall to one side.
constexpr std::int64_t slot_nanoseconds = 4'700'000;
constexpr std::int64_t second = 1'000'000'000;

timespec to_timespec(std::int64_t nanoseconds) {
  return {nanoseconds / second, nanoseconds % second};
}

timer_t signal_at_each(int signal, int slot, int slots) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  timer_t timer{};
  checked(::timer_create(CLOCK_MONOTONIC, &event, &timer), "create a timer");

  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t period = slots * slot_nanoseconds;
  const std::int64_t next_period = ((now.tv_sec * second + now.tv_nsec) / period + 1) * period;
  const itimerspec times{to_timespec(period), to_timespec(next_period + slot * slot_nanoseconds)};
  checked(::timer_settime(timer, TIMER_ABSTIME, &times, nullptr), "set a timer");
  return timer;
}

}  // namespace

TimeSlots::TimeSlots(int slot, int slots)
    : resume_(signal_at_each(SIGCONT, slot, slots)),
      stop_(signal_at_each(SIGSTOP, slot + 1, slots)) {}

TimeSlots::~TimeSlots() {
  ::timer_delete(stop_);
  ::timer_delete(resume_);
}

}  // namespace lockstep::worker
