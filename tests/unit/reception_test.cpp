#include "protocol/reception.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

namespace lockstep {
namespace {

using protocol::Reception;

protocol::Channel call(const Reception& reception) {
  protocol::Channel channel{Descriptor(::socket(AF_INET, SOCK_STREAM, 0))};
  sockaddr_in peer{};
  peer.sin_family = AF_INET;
  peer.sin_port = htons(static_cast<std::uint16_t>(reception.invitation().port));
  peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  EXPECT_EQ(::connect(channel.fd(), reinterpret_cast<sockaddr*>(&peer), sizeof peer), 0);
  return channel;
}

/// Serves callers until none has anything more to say.
std::vector<protocol::Channel> admit_all(Reception& reception) {
  std::vector<protocol::Channel> admitted;
  while (true) {
    std::vector<pollfd> watched;
    reception.watch(watched);
    if (::poll(watched.data(), watched.size(), 200) == 0) return admitted;
    for (protocol::Channel& channel : reception.admit()) admitted.push_back(std::move(channel));
  }
}

TEST(Reception, AdmitsOnlyItsOwnLaunch) {
  Reception reception(Reception::loopback);
  const Reception other(Reception::loopback);
  const protocol::Channel silent = call(reception);
  std::vector<protocol::Channel> strangers;
  for (const std::string& attempt : {other.token(), reception.invitation().greeting, std::string(),
                                     reception.token() + "x", std::string(10000, 'x')}) {
    strangers.push_back(call(reception));
    strangers.back().send(attempt);
  }
  protocol::Channel rank = call(reception);
  rank.send(reception.token() + "\nhello");

  std::vector<protocol::Channel> admitted = admit_all(reception);
  ASSERT_EQ(admitted.size(), 1);
  EXPECT_EQ(admitted.front().receive(), "hello");
  for (protocol::Channel& stranger : strangers) {
    stranger.receive();
    EXPECT_FALSE(stranger.receive()) << "still connected";
  }
}

TEST(Reception, KeepsTheTokenOffTheCommandLine) {
  const Reception reception(Reception::loopback);
  const std::string argument = to_argument(reception.invitation());
  EXPECT_EQ(argument.find(reception.token()), std::string::npos);
  EXPECT_EQ(protocol::parse_invitation(argument).port, reception.invitation().port);
  EXPECT_TRUE(protocol::parse_invitation(argument).addresses.empty());
}

}  // namespace
}  // namespace lockstep
