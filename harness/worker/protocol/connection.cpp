#include "worker/protocol/connection.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/random.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "worker/machine/this_process.hpp"

namespace lockstep::protocol {
namespace {

constexpr std::string_view endpoint_prefix = "--lockstep-harness=";

/// Beyond this many, the caller that has been silent for longest is dropped.
constexpr std::size_t max_unproven_callers = 512;

std::string random_word() {
  std::string word(32, '0');
  checked(static_cast<int>(::getrandom(word.data(), word.size(), 0)), "draw a token");
  for (char& digit : word) digit = "0123456789abcdef"[digit & 15];
  return word;
}

/// Takes as long wherever the two differ.
bool is_same_secret(const std::string& offered, const std::string& token) {
  if (offered.size() != token.size()) return false;
  unsigned differing = 0;
  for (std::size_t i = 0; i < token.size(); ++i) {
    differing |= static_cast<unsigned>(offered[i] ^ token[i]);
  }
  return differing == 0;
}

std::vector<std::string> outward_addresses() {
  ifaddrs* interfaces = nullptr;
  checked(::getifaddrs(&interfaces), "list the network interfaces");
  std::vector<std::string> addresses;
  for (const ifaddrs* each = interfaces; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr != nullptr && each->ifa_addr->sa_family == AF_INET &&
        (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING) {
      std::array<char, INET_ADDRSTRLEN> text{};
      const in_addr& address = reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr;
      addresses.emplace_back(::inet_ntop(AF_INET, &address, text.data(), text.size()));
    }
  }
  ::freeifaddrs(interfaces);
  return addresses;
}

bool has_input(int fd) {
  pollfd watched = {fd, POLLIN, 0};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace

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

std::string to_text(const Endpoint& endpoint) {
  std::vector<std::string> fields = {endpoint.greeting, endpoint.loopback_identity,
                                     std::to_string(endpoint.port)};
  fields.insert(fields.end(), endpoint.addresses.begin(), endpoint.addresses.end());
  return std::string(endpoint_prefix) + join(fields, ",");
}

Endpoint parse_endpoint(std::string_view argument) {
  const std::vector<std::string> fields =
      split(argument.substr(std::min(argument.size(), endpoint_prefix.size())), ',');
  if (fields.size() < 3) {
    throw Error(ExitCode::usage, std::string(endpoint_variable) + " is malformed",
                "Only the lockstep command sets this variable.");
  }
  return {fields[0], fields[1], std::stoi(fields[2]), {fields.begin() + 3, fields.end()}};
}

Listener::Listener(const std::string& address, const std::string& token)
    : socket_(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                      "open a socket")),
      token_(token.empty() ? random_word() : token) {
  sockaddr_in local{};
  local.sin_family = AF_INET;
  socklen_t size = sizeof local;
  auto* generic = reinterpret_cast<sockaddr*>(&local);
  if (::inet_pton(AF_INET, address.c_str(), &local.sin_addr) != 1 ||
      ::bind(socket_.get(), generic, size) != 0) {
    throw Error(ExitCode::usage, "cannot listen on " + address,
                "--listen takes an IPv4 address of this host.");
  }
  checked(::listen(socket_.get(), SOMAXCONN), "listen on " + address);
  checked(::getsockname(socket_.get(), generic, &size), "listen on " + address);

  endpoint_ = {random_word(), loopback_identity(), ntohs(local.sin_port), {}};
  if (address == every_address) {
    endpoint_.addresses = outward_addresses();
  } else if (address != loopback) {
    endpoint_.loopback_identity = "none";  // Local ranks too must call that one address.
    endpoint_.addresses = {address};
  }
}

void Listener::watch(std::vector<pollfd>& watched) const {
  watched.push_back({socket_.get(), POLLIN, 0});
  for (const Channel& caller : callers_) watched.push_back({caller.fd(), POLLIN, 0});
}

std::vector<Channel> Listener::admit() {
  std::vector<Channel> admitted;
  std::deque<Channel> waiting;
  for (Channel& caller : callers_) {
    if (has_input(caller.fd()) && !caller.fill()) continue;
    if (const auto offered = caller.take_line()) {
      if (is_same_secret(*offered, token_)) admitted.push_back(std::move(caller));
    } else if (caller.buffered() <= token_.size()) {
      waiting.push_back(std::move(caller));
    }
  }
  callers_ = std::move(waiting);

  // It takes one at a time, so that the ranks of a large job are heard before the next ones crowd
  // them out.
  if (Descriptor socket{::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
    callers_.emplace_back(std::move(socket)).send(endpoint_.greeting);
    if (callers_.size() > max_unproven_callers) callers_.pop_front();
  } else if (errno == EMFILE) {
    throw Error(ExitCode::failed, "there are more ranks than this process may open files",
                "Raise the limit with ulimit -n.");
  }
  return admitted;
}

}  // namespace lockstep::protocol
