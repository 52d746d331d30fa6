#include "side/workers/socket_set.hpp"

#include <sys/epoll.h>
#include <sys/socket.h>

#include <array>
#include <utility>

namespace lockstep {

SocketSet::SocketSet() : poller_(checked(::epoll_create1(EPOLL_CLOEXEC), "watch sockets")) {}

void SocketSet::add(protocol::Channel channel) {
  epoll_event wanted{EPOLLIN, {.u64 = channels_.size()}};
  checked(::epoll_ctl(fd(), EPOLL_CTL_ADD, channel.fd(), &wanted), "watch a socket");
  channels_.push_back(std::move(channel));
  collect(channels_.size() - 1);  // A message may have come with the token.
}

void SocketSet::send(std::size_t line, const std::string& message) {
  count(message);
  channels_[line].send(message);
}

void SocketSet::stop_sending(std::size_t line) {
  ::shutdown(channels_[line].fd(), SHUT_WR);
}

std::vector<SocketSet::Received> SocketSet::receive() {
  std::array<epoll_event, 64> events{};
  const int stirred = ::epoll_wait(fd(), events.data(), events.size(), 0);
  for (int i = 0; i < stirred; ++i) {
    const std::size_t line = events.at(static_cast<std::size_t>(i)).data.u64;
    if (channels_[line].fill()) {
      collect(line);
    } else {
      ::epoll_ctl(fd(), EPOLL_CTL_DEL, channels_[line].fd(), nullptr);
      received_.push_back({line, std::nullopt});
    }
  }
  return std::exchange(received_, {});
}

void SocketSet::collect(std::size_t line) {
  while (std::optional<std::string> message = channels_[line].take_line()) {
    count(*message);
    received_.push_back({line, std::move(message)});
  }
}

void SocketSet::count(const std::string& message) {
  ++messages_;
  bytes_ += std::ssize(message) + 1;
}

}  // namespace lockstep
