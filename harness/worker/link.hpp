#pragma once

#include <thread>

#include "protocol/channel.hpp"
#include "protocol/invitation.hpp"

namespace lockstep::worker {

/// A rank's connection to the harness. While it exists, losing the harness ends this process at
/// once, even in the middle of a turn or of an MPI call.
class Link {
 public:
  explicit Link(const protocol::Invitation& invitation);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// Sends a line, then blocks for the answer.
  std::string exchange(const std::string& line);

 private:
  protocol::Channel channel_;
  Descriptor stop_watching_;
  std::thread watchdog_;
};

}  // namespace lockstep::worker
