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

#include <algorithm>
#include <span>
#include "base/error.hpp"
#include "base/signal_context.hpp"
#include "base/symbols.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {
namespace {

std::array<void*, 128> frames;
std::atomic<int> frame_count;
std::atomic<std::uintptr_t> interrupted;

void take_backtrace(int /*signal*/, siginfo_t* /*details*/, void* context) {
  interrupted = interrupted_address(*static_cast<ucontext_t*>(context));
  frame_count = ::backtrace(frames.data(), frames.size());
}

/// The launch is about to be ended, so taking a signal from the program does no harm.
std::vector<CodePlace> stack_of(pthread_t thread) {
  ::backtrace(frames.data(),
              1);  // The first call loads a library, which a signal handler must not.
  frame_count = 0;
  struct sigaction action {};
  action.sa_sigaction = take_backtrace;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  ::sigaction(SIGURG, &action, nullptr);
  ::pthread_kill(thread, SIGURG);
  for (int waits = 0; frame_count == 0 && waits < 200; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  OwnSymbols symbols;
  std::vector<CodePlace> stack;
  // The handler's own frames come first, and a sanitizer adds to them.
  const std::span all(frames.data(), static_cast<std::size_t>(frame_count.load()));
  const auto address_of = [](void* frame) { return reinterpret_cast<std::uintptr_t>(frame); };
  const auto first = std::ranges::find(all, interrupted.load(), address_of);
  for (void* frame : first == all.end() ? all : std::span(first, all.end())) {
    // An address to return to may lie just past its function.
    stack.push_back(symbols.place_of(address_of(frame) - (stack.empty() ? 0 : 1)));
  }
  return stack;
}

/// Gives "MPI" if the function has no name, and empty if there is none.
std::string mpi_call_in(const std::vector<CodePlace>& stack) {
  std::string call;
  for (const CodePlace& place : stack) {
    const std::string name = place.symbol.substr(place.symbol.starts_with("PMPI_") ? 1 : 0);
    if (name.starts_with("MPI_")) call = name;
    if (call.empty() && place.library.find("/libmpi") != std::string::npos) call = "MPI";
  }
  return call;
}

/// Gives them down to where the harness called the case.
std::vector<std::string> names_in(const std::vector<CodePlace>& stack) {
  std::vector<std::string> names;
  for (const auto& [library, symbol, offset] : stack) {
    std::string name = symbol.empty() ? "?" : short_function_name(demangled(symbol));
    if (name.starts_with("lockstep::detail::") || name.starts_with("benchmark::internal::")) break;
    if (!library.empty()) name += " in " + fs::path(library).filename().string();
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return names;
}

}  // namespace

void leave_without_harness() {
  std::_Exit(static_cast<int>(ExitCode::failed));
}

Watchdog::Watchdog(protocol::Channel& lifeline, const std::atomic<bool>& idle,
                   bool takes_roll_calls)
    : lifeline_(lifeline),
      idle_(idle),
      takes_roll_calls_(takes_roll_calls),
      stop_(checked(::eventfd(0, EFD_CLOEXEC), "create an event")),
      thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  ::eventfd_write(stop_.get(), 1);
  thread_.join();
}

void Watchdog::watch() const {
  // POLLRDHUP alone: requests do not wake this thread, so it costs a turn nothing.
  const short events = takes_roll_calls_ ? POLLIN : POLLRDHUP;
  std::array<pollfd, 2> watched = {{{stop_.get(), POLLIN, 0}, {lifeline_.fd(), events, 0}}};
  while (true) {
    if (::poll(watched.data(), watched.size(), -1) <= 0) continue;
    if (watched[0].revents != 0) return;
    if (takes_roll_calls_ && !lifeline_.receive()) leave_without_harness();
    protocol::Reply reply{idle_ ? protocol::Reply::Kind::idle : protocol::Reply::Kind::busy};
    if (reply.kind == protocol::Reply::Kind::busy) {
      const std::vector<CodePlace> stack = stack_of(watched_);
      reply.reason = mpi_call_in(stack);
      reply.stack = names_in(stack);
    }
    lifeline_.send(encode(reply));
    if (!takes_roll_calls_) leave_without_harness();
  }
}

}  // namespace lockstep::worker
