#pragma once

#include <pthread.h>

#include <atomic>
#include <thread>

#include "worker/protocol/connection.hpp"

namespace lockstep::worker {

[[noreturn]] void leave_without_harness();

/// While it exists, losing the harness ends this process at once, even in the middle of a turn or
/// of an MPI call.
class Watchdog {
 public:
  /// `idle` says that the calling thread waits for a request. A status request is answered with
  /// what that thread is doing. If the control socket is that thread's own, the status request is
  /// that the harness stops writing to it.
  Watchdog(protocol::Channel& lifeline, const std::atomic<bool>& idle, bool takes_roll_calls);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

 private:
  void watch() const;

  protocol::Channel& lifeline_;
  const std::atomic<bool>& idle_;
  bool takes_roll_calls_;  ///< It takes them as messages.
  pthread_t watched_ = ::pthread_self();
  Descriptor stop_;
  std::thread thread_;
};

}  // namespace lockstep::worker
