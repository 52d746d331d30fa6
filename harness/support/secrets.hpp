#pragma once

#include <string>
#include <string_view>

namespace lockstep {

inline constexpr std::string_view hidden_mark = "(hidden)";

/// Replaces what looks like a secret in a command line or list of flags: the value of a flag or
/// variable with a telling name, the login in a URL, and anything shaped like an access token.
std::string hide_secrets(std::string_view text);

/// The same for one setting, whose name alone may give it away.
std::string hide_secrets(std::string_view name, std::string_view value);

}  // namespace lockstep
