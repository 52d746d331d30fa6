#pragma once

#include <pthread.h>

#include <atomic>
#include <thread>

#include "worker/protocol/channel.hpp"

namespace lockstep::worker {

[[noreturn]] void leave_without_harness();

/// While it exists, losing the harness ends this process at once, even in the middle of a turn or
/// of an MPI call.
class Watchdog {
 public:
  /// With `idle`, which says that the calling thread waits for a request, it also takes the
  /// lifeline's messages. Each is a roll call, and is answered with what that thread is doing.
  explicit Watchdog(protocol::Channel& lifeline, const std::atomic<bool>* idle = nullptr);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

 private:
  void watch() const;

  protocol::Channel& lifeline_;
  const std::atomic<bool>* idle_;
  pthread_t watched_ = ::pthread_self();
  Descriptor stop_;
  std::thread thread_;
};

}  // namespace lockstep::worker
