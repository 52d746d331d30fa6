#include "worker/link.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/text.hpp"
#include "worker/machine/this_process.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {
namespace {

constexpr timeval call_timeout = {5, 0};

/// A neighbour in the tree is gone. Leaving too would hide from the harness which went first.
[[noreturn]] void wait_to_be_ended() {
  while (true) ::pause();
}

std::string take_token() {
  std::string token;
  for (const std::string& name : forwarded_names(protocol::token_variable)) {
    if (token.empty()) token = environment_value(name.c_str());
    ::unsetenv(name.c_str());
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

/// It gives nothing unless it is our harness that answers.
std::optional<protocol::Channel> call(const std::string& address,
                                      const protocol::Endpoint& endpoint) {
  sockaddr_in peer{};
  peer.sin_family = AF_INET;
  peer.sin_port = htons(static_cast<std::uint16_t>(endpoint.port));
  if (::inet_pton(AF_INET, address.c_str(), &peer.sin_addr) != 1) return std::nullopt;
  protocol::Channel channel(
      Descriptor(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket")));
  set_timeout(channel.fd(), call_timeout);
  if (::connect(channel.fd(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer) != 0 ||
      channel.receive() != endpoint.greeting) {
    return std::nullopt;
  }
  set_timeout(channel.fd(), {});
  return channel;
}

protocol::Channel connect_to(const protocol::Endpoint& endpoint, const std::string& token,
                             const std::string& peer) {
  std::vector<std::string> addresses = endpoint.addresses;
  if (endpoint.loopback_identity == loopback_identity()) addresses = {"127.0.0.1"};
  if (addresses.empty()) throw Error(ExitCode::failed, std::string(protocol::remote_rank_notice));
  for (const std::string& address : addresses) {
    if (auto channel = call(address, endpoint); channel && channel->send(token)) {
      return std::move(*channel);
    }
  }
  throw Error(ExitCode::failed,
              host_name() + " cannot reach " + peer + " at " + join(addresses, ", "),
              "With --listen, name an address on a network that all hosts share.");
}

std::string local_address(const protocol::Channel& channel) {
  sockaddr_in local{};
  socklen_t size = sizeof local;
  checked(::getsockname(channel.fd(), reinterpret_cast<sockaddr*>(&local), &size), "name a socket");
  std::array<char, INET_ADDRSTRLEN> text{};
  return ::inet_ntop(AF_INET, &local.sin_addr, text.data(), text.size());
}

}  // namespace

Link::Link(protocol::Endpoint endpoint)
    : endpoint_(std::move(endpoint)),
      token_(take_token()),
      lifeline_(connect_to(endpoint_, token_, "the harness")),
      watchdog_(std::in_place, lifeline_, idle_, false) {}

protocol::Request Link::query(const protocol::Hello& hello) {
  rank_ = hello.rank;
  lifeline_.send(encode(hello));
  return next_request();
}

protocol::Request Link::answer(protocol::Reply reply) {
  idle_ = true;
  reply.rank = rank_;
  if (!parent_ || reply.kind == protocol::Reply::Kind::failed) {  // The others may never answer.
    lifeline_.send(encode(reply));
    return next_request();
  }
  for (protocol::Channel& child : children_) {
    const std::optional<std::string> line = child.receive();
    if (!line) wait_to_be_ended();
    merge(reply, protocol::decode<protocol::Reply>(*line));
  }
  parent_->send(encode(reply));
  return next_request();
}

protocol::Request Link::next_request() {
  const std::optional<std::string> line = (parent_ ? *parent_ : lifeline_).receive();
  if (!line) wait_to_be_ended();
  for (protocol::Channel& child : children_) child.send(*line);
  auto request = protocol::decode<protocol::Request>(*line);
  if (request.kind == protocol::Request::Kind::listen) return answer(listen());
  if (request.kind == protocol::Request::Kind::join) return answer(join(request));
  idle_ = false;
  return request;
}

protocol::Reply Link::listen() {
  // On the network by which it reached the harness, as the other ranks did too.
  std::string address = local_address(lifeline_);
  if (address == protocol::Listener::loopback && !endpoint_.addresses.empty()) {
    address = protocol::Listener::every_address;
  }
  protocol::Reply reply{protocol::Reply::Kind::ready};
  reply.invitation = to_text(listener_.emplace(address, token_).endpoint());
  return reply;
}

protocol::Reply Link::join(const protocol::Request& place) {
  place_ = place;
  watchdog_.emplace(lifeline_, idle_, true);
  parent_ = place.parent.empty()
                ? connect_to(endpoint_, token_, "the harness")
                : connect_to(protocol::parse_endpoint(place.parent), token_, "another rank");
  while (std::cmp_less(children_.size(), place.children)) {
    std::vector<pollfd> watched;
    listener_.value().watch(watched);
    ::poll(watched.data(), watched.size(), -1);
    for (protocol::Channel& child : listener_->admit()) children_.push_back(std::move(child));
  }
  listener_.reset();
  return {protocol::Reply::Kind::ready};
}

}  // namespace lockstep::worker
