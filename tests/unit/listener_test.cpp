#include "worker/protocol/connection.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

namespace lockstep {
namespace {

using protocol::Listener;

protocol::Channel call(const Listener& listener) {
  protocol::Channel channel{Descriptor(::socket(AF_INET, SOCK_STREAM, 0))};
  sockaddr_in peer{};
  peer.sin_family = AF_INET;
  peer.sin_port = htons(static_cast<std::uint16_t>(listener.endpoint().port));
  peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  EXPECT_EQ(::connect(channel.fd(), reinterpret_cast<sockaddr*>(&peer), sizeof peer), 0);
  return channel;
}

/// Serves callers until none has anything more to say.
std::vector<protocol::Channel> admit_all(Listener& listener) {
  std::vector<protocol::Channel> admitted;
  while (true) {
    std::vector<pollfd> watched;
    listener.watch(watched);
    if (::poll(watched.data(), watched.size(), 200) == 0) return admitted;
    for (protocol::Channel& channel : listener.admit()) admitted.push_back(std::move(channel));
  }
}

TEST(Listener, AdmitsOnlyItsOwnLaunch) {
  Listener listener(Listener::loopback);
  const Listener other(Listener::loopback);
  const protocol::Channel silent = call(listener);
  std::vector<protocol::Channel> strangers;
  for (const std::string& attempt : {other.token(), listener.endpoint().greeting, std::string(),
                                     listener.token() + "x", std::string(10000, 'x')}) {
    strangers.push_back(call(listener));
    strangers.back().send(attempt);
  }
  protocol::Channel rank = call(listener);
  rank.send(listener.token() + "\nhello");

  std::vector<protocol::Channel> admitted = admit_all(listener);
  ASSERT_EQ(admitted.size(), 1);
  EXPECT_EQ(admitted.front().receive(), "hello");
  for (protocol::Channel& stranger : strangers) {
    stranger.receive();
    EXPECT_FALSE(stranger.receive()) << "still connected";
  }
}

TEST(Listener, KeepsTheTokenOffTheCommandLine) {
  const Listener listener(Listener::loopback);
  const std::string argument = to_text(listener.endpoint());
  EXPECT_EQ(argument.find(listener.token()), std::string::npos);
  EXPECT_EQ(protocol::parse_endpoint(argument).port, listener.endpoint().port);
  EXPECT_TRUE(protocol::parse_endpoint(argument).addresses.empty());
}

}  // namespace
}  // namespace lockstep
