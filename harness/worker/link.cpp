#include "worker/link.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>

#include "machine/placement.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace lockstep::worker {
namespace {

constexpr timeval call_timeout = {5, 0};

[[noreturn]] void leave_without_harness() {
  std::_Exit(static_cast<int>(ExitCode::failed));
}

std::string take_token() {
  std::string token;
  for (const char* name : protocol::token_variables) {
    if (token.empty()) token = environment_value(name);
    ::unsetenv(name);
  }
  if (token.empty()) {
    throw Error(ExitCode::failed, "the launcher did not pass LOCKSTEP_TOKEN to this rank",
                "Tell the launcher to forward that environment variable.");
  }
  return token;
}

void set_timeout(int socket, const timeval& timeout) {
  ::setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  ::setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
}

/// Nothing unless it is our harness that answers.
std::optional<protocol::Channel> call(const std::string& address,
                                      const protocol::Invitation& invitation) {
  sockaddr_in peer{};
  peer.sin_family = AF_INET;
  peer.sin_port = htons(static_cast<std::uint16_t>(invitation.port));
  if (::inet_pton(AF_INET, address.c_str(), &peer.sin_addr) != 1) return std::nullopt;
  protocol::Channel channel(
      Descriptor(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket")));
  set_timeout(channel.fd(), call_timeout);
  if (::connect(channel.fd(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer) != 0 ||
      channel.receive() != invitation.greeting) {
    return std::nullopt;
  }
  set_timeout(channel.fd(), {});
  return channel;
}

protocol::Channel join_harness(const protocol::Invitation& invitation) {
  const std::string token = take_token();
  std::vector<std::string> addresses = invitation.addresses;
  if (invitation.loopback_identity == loopback_identity()) addresses = {"127.0.0.1"};
  if (addresses.empty()) throw Error(ExitCode::failed, std::string(protocol::remote_rank_notice));
  for (const std::string& address : addresses) {
    if (auto channel = call(address, invitation); channel && channel->send(token)) {
      return std::move(*channel);
    }
  }
  throw Error(ExitCode::failed,
              host_name() + " cannot reach the harness at " + join(addresses, ", "),
              "Name an address that it can reach with --listen.");
}

}  // namespace

Link::Link(const protocol::Invitation& invitation)
    : channel_(join_harness(invitation)),
      stop_watching_(checked(::eventfd(0, EFD_CLOEXEC), "create an event")),
      watchdog_([this] {
        // POLLRDHUP alone: messages do not wake this thread, so it costs a turn nothing.
        std::array<pollfd, 2> watched = {
            {{stop_watching_.get(), POLLIN, 0}, {channel_.fd(), POLLRDHUP, 0}}};
        while (::poll(watched.data(), watched.size(), -1) <= 0) continue;
        if (watched[0].revents == 0) leave_without_harness();
      }) {}

Link::~Link() {
  ::eventfd_write(stop_watching_.get(), 1);
  watchdog_.join();
}

std::string Link::exchange(const std::string& line) {
  if (!channel_.send(line)) leave_without_harness();
  std::optional<std::string> answer = channel_.receive();
  if (!answer) leave_without_harness();
  return std::move(*answer);
}

}  // namespace lockstep::worker
