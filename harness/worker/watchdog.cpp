#include "worker/watchdog.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {
namespace {

std::array<void*, 128> frames;
std::atomic<int> frame_count;

void take_backtrace(int /*signal*/) {
  frame_count = ::backtrace(frames.data(), frames.size());
}

/// The MPI function that a thread is in; "MPI" if that has no name, and empty if it is in none.
/// The launch is about to be ended, so taking a signal from the program does no harm.
std::string mpi_call_of(pthread_t thread) {
  take_backtrace(0);  // The first call loads a library, which a signal handler must not.
  frame_count = 0;
  std::signal(SIGURG, take_backtrace);
  ::pthread_kill(thread, SIGURG);
  for (int waits = 0; frame_count == 0 && waits < 200; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  std::string call;
  for (int i = 0; i < frame_count; ++i) {
    Dl_info place{};
    if (::dladdr(frames.at(static_cast<std::size_t>(i)), &place) == 0) continue;
    std::string_view name = place.dli_sname == nullptr ? "" : place.dli_sname;
    if (name.starts_with("PMPI_")) name.remove_prefix(1);
    if (name.starts_with("MPI_")) call = name;
    const bool in_library = std::string_view(place.dli_fname).find("/libmpi") != std::string::npos;
    if (call.empty() && in_library) call = "MPI";
  }
  return call;
}

}  // namespace

void leave_without_harness() {
  std::_Exit(static_cast<int>(ExitCode::failed));
}

Watchdog::Watchdog(protocol::Channel& lifeline, const std::atomic<bool>* idle)
    : lifeline_(lifeline),
      idle_(idle),
      stop_(checked(::eventfd(0, EFD_CLOEXEC), "create an event")),
      thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  ::eventfd_write(stop_.get(), 1);
  thread_.join();
}

void Watchdog::watch() const {
  // POLLRDHUP alone: requests do not wake this thread, so it costs a turn nothing.
  const short events = idle_ == nullptr ? POLLRDHUP : POLLIN;
  std::array<pollfd, 2> watched = {{{stop_.get(), POLLIN, 0}, {lifeline_.fd(), events, 0}}};
  while (true) {
    if (::poll(watched.data(), watched.size(), -1) <= 0) continue;
    if (watched[0].revents != 0) return;
    if (idle_ == nullptr || !lifeline_.receive()) leave_without_harness();
    protocol::Reply reply;
    reply.kind = *idle_ ? protocol::Reply::Kind::idle : protocol::Reply::Kind::busy;
    if (!*idle_) reply.reason = mpi_call_of(watched_);
    lifeline_.send(encode(reply));
  }
}

}  // namespace lockstep::worker
