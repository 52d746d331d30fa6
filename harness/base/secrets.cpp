#include "base/secrets.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "base/secret_spans.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// The longest first, as it may hold another.
using KnownValues = std::map<std::pair<std::size_t, std::string>, Secrecy, std::greater<>>;

KnownValues& known_values() {
  static KnownValues values;
  return values;
}

bool names_files(std::string_view value) {
  return std::ranges::any_of(split(value, ':'), [](const std::string& part) {
    std::error_code is_none;
    return part.starts_with("{checkout}") || std::filesystem::exists(part, is_none);
  });
}

/// A short value turns up by chance, and masking it would garble the reports.
void learn(std::string_view value, Secrecy secrecy) {
  const std::size_t shortest = secrecy == Secrecy::surely ? 6 : 8;
  for (const std::string& line : split(value, '\n')) {
    if (line.size() < shortest || is_plain_value(line) || names_files(line)) continue;
    Secrecy& known = known_values()[{line.size(), line}];
    known = std::max(known, secrecy);
  }
}

}  // namespace

void learn_secrets_of_environment() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) continue;
    learn_secret_setting(setting.substr(0, equals), setting.substr(equals + 1));
  }
}

void learn_secrets_in(std::string_view text) {
  for (const std::string_view span : secret_spans(text)) {
    learn(span, Secrecy::maybe);
    if (const std::size_t colon = span.find(':'); colon != std::string_view::npos) {
      learn(span.substr(colon + 1), Secrecy::surely);  // A login's password.
    }
  }
}

void learn_secret_setting(std::string_view name, std::string_view value) {
  if (const Secrecy secrecy = secrecy_of_name(name); secrecy != Secrecy::none) {
    learn(value, secrecy);
  }
  learn_secrets_in(value);
}

void learn_private_value(std::string_view value) {
  const bool is_number_or_version =
      value.find_first_not_of("0123456789.") == std::string_view::npos;
  if (!is_number_or_version) learn(value, Secrecy::maybe);
}

void learn_public_name(std::string_view name) {
  std::erase_if(known_values(), [&](const auto& known) {
    return known.second == Secrecy::maybe && name.find(known.first.second) != std::string::npos;
  });
}

std::string mask_known_secrets(std::string text) {
  for (const auto& known : known_values()) {
    text = replace_all(std::move(text), known.first.second, hidden_mark);
  }
  return text;
}

std::string hide_secrets(std::string_view text) {
  const std::string masked = mask_known_secrets(std::string(text));
  std::string shown;
  std::size_t done = 0;
  for (const std::string_view span : secret_spans(masked)) {
    const auto begin = static_cast<std::size_t>(span.data() - masked.data());
    shown.append(masked, done, begin - done).append(hidden_mark);
    done = begin + span.size();
  }
  return shown.append(masked, done);
}

std::string hide_secrets(std::string_view name, std::string_view value) {
  const bool is_secret = secrecy_of_name(name) != Secrecy::none && !is_plain_value(value);
  return is_secret ? std::string(hidden_mark) : hide_secrets(value);
}

bool is_plain_value(std::string_view value) {
  constexpr std::array words = {"on", "off", "true", "false", "yes", "no", "auto", "default"};
  constexpr std::size_t longest_number = 5;
  if (value.size() <= longest_number &&
      value.find_first_not_of("0123456789.-") == std::string_view::npos) {
    return true;
  }
  return std::ranges::count(words, lower_case(std::string(value))) > 0;
}

}  // namespace lockstep
