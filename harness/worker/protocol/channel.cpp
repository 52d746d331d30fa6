#include "worker/protocol/channel.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace lockstep::protocol {

Channel::Channel(Descriptor socket) : socket_(std::move(socket)) {
  const int on = 1;
  ::setsockopt(fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  ::setsockopt(fd(), SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the stream.
bool Channel::send(std::string line) {
  line += '\n';
  for (std::size_t done = 0; done < line.size();) {
    const ssize_t sent = ::send(fd(), line.data() + done, line.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
  return true;
}

bool Channel::fill() {
  std::array<char, 4096> chunk{};
  const ssize_t received = ::recv(fd(), chunk.data(), chunk.size(), 0);
  if (received < 0) return errno == EINTR;
  buffer_.append(chunk.data(), static_cast<std::size_t>(received));
  return received > 0;
}

std::optional<std::string> Channel::take_line() {
  const std::size_t end = buffer_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = buffer_.substr(0, end);
  buffer_.erase(0, end + 1);
  return line;
}

std::optional<std::string> Channel::receive() {
  while (true) {
    if (auto line = take_line()) return line;
    if (!fill()) return std::nullopt;
  }
}

}  // namespace lockstep::protocol
