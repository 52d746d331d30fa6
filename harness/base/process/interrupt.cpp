#include "base/process/interrupt.hpp"

#include <sys/eventfd.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "base/files.hpp"

namespace lockstep {
namespace {

/// Destructors get this long to end the workers. After it, their guardians see to that alone.
constexpr suseconds_t microseconds_to_tidy_up = 700'000;

// NOLINTBEGIN(*-non-const-global-variables): a signal handler can reach nothing else.
volatile std::sig_atomic_t caught_signal = 0;
int wake_up = -1;
// NOLINTEND(*-non-const-global-variables)

extern "C" void on_overdue(int /*alarm*/) {
  die_of({caught_signal});
}

extern "C" void on_interrupt(int signal) {
  if (caught_signal != 0) return;
  caught_signal = signal;
  ::eventfd_write(wake_up, 1);
  const itimerval deadline{{}, {0, microseconds_to_tidy_up}};
  ::setitimer(ITIMER_REAL, &deadline, nullptr);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_interrupts() {
  wake_up = checked(::eventfd(0, EFD_CLOEXEC), "watch for signals");
  handle(SIGALRM, on_overdue);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current {};
    ::sigaction(signal, nullptr, &current);
    if (signal != SIGHUP || current.sa_handler != SIG_IGN)
      handle(signal, on_interrupt);  // nohup has turned it off.
  }
}

void die_of(const Interrupted& interruption) {
  sigset_t none{};
  ::sigemptyset(&none);
  std::signal(interruption.signal, SIG_DFL);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  std::raise(interruption.signal);
  std::_Exit(128 + interruption.signal);
}

bool wait_readable(std::vector<pollfd>& watched, Clock::time_point deadline) {
  constexpr std::chrono::milliseconds longest_poll = std::chrono::hours(1);
  watched.push_back({wake_up, POLLIN, 0});
  int ready = 0;
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto timeout = std::clamp(left, std::chrono::milliseconds(0), longest_poll);
    ready = ::poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
  } while (ready < 0 ? errno == EINTR : ready == 0 && Clock::now() < deadline);
  checked(ready, "wait for input");

  if (eventfd_t count = 0; watched.back().revents != 0 && ::eventfd_read(wake_up, &count) == 0) {
    throw Interrupted{caught_signal};
  }
  watched.pop_back();
  return ready > 0;
}

}  // namespace lockstep
