#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worker/protocol/connection.hpp"

namespace lockstep {

/// This holds any number of channels, of which the silent ones cost nothing. They go by their order
/// of arrival.
class SocketSet {
 public:
  struct Received {
    std::size_t line;
    std::optional<std::string> message;  ///< It holds nothing if the other end is gone.
  };

  SocketSet();

  void add(protocol::Channel channel);
  std::size_t size() const { return channels_.size(); }

  /// A lost peer shows in `receive`.
  void send(std::size_t line, const std::string& message);

  /// The other end reads that nothing more will come, and can still answer.
  void stop_sending(std::size_t line);

  /// It is readable when a channel is.
  int fd() const { return poller_.get(); }

  /// Gives them in the order in which the channels stirred. It never blocks.
  std::vector<Received> receive();

  /// Counts them both ways, so far.
  std::int64_t messages() const { return messages_; }
  std::int64_t bytes() const { return bytes_; }

 private:
  void collect(std::size_t line);
  void count(const std::string& message);

  Descriptor poller_;
  std::vector<protocol::Channel> channels_;
  std::vector<Received> received_;
  std::int64_t messages_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace lockstep
