#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <optional>
#include <utility>

namespace lockstep {

inline pid_t this_thread_id() {
  return static_cast<pid_t>(::syscall(SYS_gettid));
}

inline double seconds_on(clockid_t clock) {
  timespec used{};
  ::clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

/// The handler is never taken away, since a last signal may outlive its timer.
inline void handle_timer_signal(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

/// This is a timer whose signal goes to one thread of this process.
class ThreadTimer {
 public:
  /// The handler gets `value` with each signal.
  ThreadTimer(clockid_t clock, int signal, pid_t thread, int value = 0) {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = signal;
    event.sigev_value.sival_int = value;
    event._sigev_un._tid = thread;
    if (timer_t id{}; ::timer_create(clock, &event, &id) == 0) id_ = id;
  }
  ThreadTimer(ThreadTimer&& other) noexcept : id_(std::exchange(other.id_, std::nullopt)) {}
  ThreadTimer& operator=(ThreadTimer&&) = delete;
  ~ThreadTimer() {
    if (id_) ::timer_delete(*id_);
  }

  /// If the kernel has refused it, errno says why.
  bool exists() const { return id_.has_value(); }

  /// Times of zero stop it.
  void set(const itimerspec& times, int flags = 0) const {
    if (id_) ::timer_settime(*id_, flags, &times, nullptr);
  }

 private:
  std::optional<timer_t> id_;
};

}  // namespace lockstep
