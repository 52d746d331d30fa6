#include "process/interrupt.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "support/descriptor.hpp"

namespace lockstep {
namespace {

Descriptor& signal_source() {
  static Descriptor source;
  return source;
}

}  // namespace

void catch_interrupts() {
  sigset_t signals{};
  ::sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current {};
    ::sigaction(signal, nullptr, &current);
    if (signal != SIGHUP || current.sa_handler != SIG_IGN) ::sigaddset(&signals, signal);  // nohup
  }
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  signal_source() = Descriptor(checked(::signalfd(-1, &signals, SFD_CLOEXEC), "watch for signals"));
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
  watched.push_back({signal_source().get(), POLLIN, 0});
  int ready = 0;
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto timeout = std::clamp(left, std::chrono::milliseconds(0), longest_poll);
    ready = ::poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
  } while (ready < 0 ? errno == EINTR : ready == 0 && Clock::now() < deadline);
  checked(ready, "wait for input");

  signalfd_siginfo signal{};
  if (watched.back().revents != 0 && ::read(watched.back().fd, &signal, sizeof signal) > 0) {
    throw Interrupted{static_cast<int>(signal.ssi_signo)};
  }
  watched.pop_back();
  return ready > 0;
}

}  // namespace lockstep
