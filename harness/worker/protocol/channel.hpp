#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/descriptor.hpp"

namespace lockstep::protocol {

/// Lines of text over a connected socket.
class Channel {
 public:
  explicit Channel(Descriptor socket);

  /// False if the other end is gone.
  bool send(std::string line);

  /// Reads once, blocking if nothing has arrived. False at the end of the stream.
  bool fill();

  /// The next whole line among those read so far.
  std::optional<std::string> take_line();

  /// Blocks for the next line; nothing at the end of the stream.
  std::optional<std::string> receive();

  std::size_t buffered() const { return buffer_.size(); }
  int fd() const { return socket_.get(); }

 private:
  Descriptor socket_;
  std::string buffer_;
};

}  // namespace lockstep::protocol
