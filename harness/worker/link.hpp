#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "worker/protocol/connection.hpp"
#include "worker/protocol/messages.hpp"
#include "worker/watchdog.hpp"

namespace lockstep::worker {

/// A rank's connections: its control socket to the harness and, once it has joined the tree, those
/// to its parent and its children.
class Link {
 public:
  explicit Link(protocol::Endpoint endpoint);

  /// Each sends, and then blocks for the next request that is not about the tree.
  protocol::Request query(const protocol::Hello& hello);
  protocol::Request answer(protocol::Reply reply);

  /// This is the request with which it joined the tree; the default one until then.
  const protocol::Request& place() const { return place_; }

 private:
  protocol::Request next_request();
  protocol::Reply listen();
  protocol::Reply join(const protocol::Request& place);

  protocol::Endpoint endpoint_;
  std::string token_;
  int rank_ = 0;
  protocol::Channel lifeline_;
  std::optional<protocol::Listener> listener_;
  std::optional<protocol::Channel> parent_;
  std::vector<protocol::Channel> children_;
  protocol::Request place_;
  std::atomic<bool> idle_ = false;
  std::optional<Watchdog> watchdog_;
};

}  // namespace lockstep::worker
