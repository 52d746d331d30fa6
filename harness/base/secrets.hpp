#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/secret_spans.hpp"

/// Secrets are found in two ways. Those whose values are known are masked wherever they turn up.
/// Any other is hidden only where the words around it give it away.
namespace lockstep {

inline constexpr std::string_view hidden_mark = "(hidden)";

/// Notes the values of the variables that have a secret's name.
void learn_secrets_of_environment();

/// Notes the secrets in a command line or an address.
void learn_secrets_in(std::string_view text);

/// Notes a setting's value if its name or shape is a secret's.
void learn_secret_setting(std::string_view name, std::string_view value);

/// Notes a value that only may be a secret, unless it is too short or plain to be one.
void learn_private_value(std::string_view value);

/// Notes the name of a case, a program or a machine. Masking leaves it whole, and a value in it
/// that only might have been a secret is none.
void learn_public_name(std::string_view name);

/// Gives the known values that a build can have seen, if they are at least that surely secret.
std::vector<std::string> secrets_known_to_builds(Secrecy least);

/// Replaces one value, except where it is a part of a public name or of an existing path.
std::string mask_secret(std::string text, std::string_view value);

/// Does that for all known values. All that Lockstep prints or writes passes through this.
std::string mask_known_secrets(std::string text);

/// Also replaces what looks like a secret: the value of a flag, variable or header with a telling
/// name, a login, and anything shaped like an access token.
std::string hide_secrets(std::string_view text);

/// Does the same for one setting, whose name alone may give it away.
std::string hide_secrets(std::string_view name, std::string_view value);

/// Says whether it is a truth value or a small number, which is no secret under any name.
bool is_plain_value(std::string_view value);

}  // namespace lockstep
