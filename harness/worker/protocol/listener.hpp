#pragma once

#include <poll.h>

#include <deque>
#include <string>
#include <vector>

#include "worker/protocol/channel.hpp"
#include "worker/protocol/endpoint.hpp"

namespace lockstep::protocol {

/// Where the ranks of one launch call the harness, or their parent in the tree. Only callers that
/// present its token get through, and no other caller can hold it up.
class Listener {
 public:
  static constexpr const char* loopback = "127.0.0.1";
  static constexpr const char* every_address = "0.0.0.0";

  /// Without a token, it draws a new one.
  explicit Listener(const std::string& address, const std::string& token = {});

  const Endpoint& endpoint() const { return endpoint_; }
  const std::string& token() const { return token_; }

  /// Appends what to wait on before the next `admit`.
  void watch(std::vector<pollfd>& watched) const;

  /// The callers that have presented the token since the last call. Never blocks.
  std::vector<Channel> admit();

 private:
  Descriptor socket_;
  Endpoint endpoint_;
  std::string token_;
  std::deque<Channel> callers_;
};

}  // namespace lockstep::protocol
