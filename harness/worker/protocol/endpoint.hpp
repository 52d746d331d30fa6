#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::protocol {

/// Tells a rank where the harness listens. Ranks pass it on to each other, so the token that
/// admits a rank travels apart from it.
///
/// The harness greets each caller with `greeting`. A rank that hears the right one answers with
/// the token, then a Hello.
struct Endpoint {
  std::string greeting;
  std::string loopback_identity;  ///< A rank with the same one calls on loopback.
  int port = 0;
  std::vector<std::string> addresses;  ///< For the other ranks. Empty while none is expected.
};

inline constexpr const char* endpoint_variable = "LOCKSTEP_HARNESS";

inline constexpr const char* token_variable = "LOCKSTEP_TOKEN";

/// Set for a launch whose software the harness knows. Naming a large library can take a second.
inline constexpr const char* known_software_variable = "LOCKSTEP_KNOWN_SOFTWARE";

/// Printed by a rank that was given no address to call. The harness then launches again with some.
inline constexpr std::string_view remote_rank_notice =
    "this rank cannot use the harness's loopback";

/// Starts the last words of a rank that gives up.
inline constexpr std::string_view rank_error_prefix = "lockstep worker: ";

std::string to_text(const Endpoint& endpoint);
Endpoint parse_endpoint(std::string_view argument);

}  // namespace lockstep::protocol
