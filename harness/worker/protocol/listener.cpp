#include "worker/protocol/listener.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/random.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "worker/machine/cpu_binding.hpp"

namespace lockstep::protocol {
namespace {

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

  // One at a time, so that the ranks of a large job are heard before the next ones crowd them out.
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
