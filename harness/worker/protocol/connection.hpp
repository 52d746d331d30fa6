#pragma once

#include <poll.h>

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace lockstep::protocol {

/// This carries lines of text over a connected socket.
class Channel {
 public:
  explicit Channel(Descriptor socket);

  /// It gives false if the other end is gone.
  bool send(std::string line);

  /// Reads once, blocking if nothing has arrived. Gives false at the end of the stream.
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

/// Tells a rank where the harness listens. Ranks pass it on to each other, so the token that
/// admits a rank travels apart from it.
///
/// The harness greets each caller with `greeting`. A rank that hears the right one answers with
/// the token, then a Hello.
struct Endpoint {
  std::string greeting;
  std::string loopback_identity;  ///< A rank with the same one calls on loopback.
  int port = 0;
  /// They are for the other ranks. It is empty while none is expected.
  std::vector<std::string> addresses;
};

inline constexpr const char* endpoint_variable = "LOCKSTEP_HARNESS";

inline constexpr const char* token_variable = "LOCKSTEP_TOKEN";

/// It is set for a launch whose software the harness knows. Naming a large library can take a
/// second.
inline constexpr const char* known_software_variable = "LOCKSTEP_KNOWN_SOFTWARE";
/// Nobody sets this. A worker asks for it after each case, which the footprint tracer notices.
inline constexpr const char* end_of_case_variable = "LOCKSTEP_END_OF_CASE";

/// This is printed by a rank that was given no address to call. The harness then launches again
/// with some.
inline constexpr std::string_view remote_rank_notice =
    "this rank cannot use the harness's loopback";

/// Starts the last words of a rank that gives up.
inline constexpr std::string_view rank_error_prefix = "lockstep worker: ";

std::string to_text(const Endpoint& endpoint);
Endpoint parse_endpoint(std::string_view argument);

/// This is where the ranks of one launch call the harness, or their parent in the tree. Only
/// callers that present its token get through, and no other caller can hold it up.
class Listener {
 public:
  static constexpr const char* loopback = "127.0.0.1";
  static constexpr const char* every_address = "0.0.0.0";

  /// Without a token, it draws a new one.
  explicit Listener(const std::string& address, const std::string& token = {});

  const Endpoint& endpoint() const { return endpoint_; }
  const std::string& token() const { return token_; }

  /// Appends what to wait on before the next `admit`.
  void watch(std::vector<pollfd>& watched) const;

  /// Gives the callers that have presented the token since the last call. It never blocks.
  std::vector<Channel> admit();

 private:
  Descriptor socket_;
  Endpoint endpoint_;
  std::string token_;
  std::deque<Channel> callers_;
};

}  // namespace lockstep::protocol
