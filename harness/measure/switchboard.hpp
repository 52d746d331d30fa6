#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/channel.hpp"

namespace lockstep {

/// Any number of channels, of which the silent ones cost nothing. They go by their order of
/// arrival.
class Switchboard {
 public:
  struct Call {
    std::size_t line;
    std::optional<std::string> message;  ///< Nothing if the other end is gone.
  };

  Switchboard();

  void add(protocol::Channel channel);
  std::size_t size() const { return channels_.size(); }

  /// A lost peer shows in `take_calls`.
  void send(std::size_t line, const std::string& message);

  /// Readable when a channel is.
  int fd() const { return poller_.get(); }

  /// In the order in which the channels stirred. Never blocks.
  std::vector<Call> take_calls();

  /// Both ways, so far.
  std::int64_t messages() const { return messages_; }
  std::int64_t bytes() const { return bytes_; }

 private:
  void collect(std::size_t line);
  void count(const std::string& message);

  Descriptor poller_;
  std::vector<protocol::Channel> channels_;
  std::vector<Call> calls_;
  std::int64_t messages_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace lockstep
