#include "base/secrets.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "base/secret_spans.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// A `setting` was given to a side with --env, and so has never reached a build.
enum class Grade { setting, maybe, surely };

/// The longest comes first, as it may hold another.
using KnownValues = std::map<std::pair<std::size_t, std::string>, Grade, std::greater<>>;

std::set<std::string, std::less<>>& public_names() {
  static std::set<std::string, std::less<>> names;
  return names;
}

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
void learn(std::string_view value, Grade grade) {
  const std::size_t shortest = grade == Grade::surely ? 6 : 8;
  for (const std::string& line : split(value, '\n')) {
    if (line.size() < shortest || is_plain_value(line) || names_files(line)) continue;
    Grade& known = known_values()[{line.size(), line}];
    known = std::max(known, grade);
  }
}

/// Says whether the value at this place in the text is a part of a name or of an existing path.
bool is_in_name_or_path(std::string_view text, std::size_t at, std::string_view value) {
  const auto covers_it = [&](std::string_view name) {
    for (std::size_t in = name.find(value); in <= at; in = name.find(value, in + 1)) {
      if (text.substr(at - in, name.size()) == name) return true;
    }
    return false;
  };
  if (std::ranges::any_of(public_names(), covers_it)) return true;
  constexpr std::string_view breaks = " \t\n'\"=:,;()";
  const std::size_t begin = text.find_last_of(breaks, at) + 1;
  const std::size_t end = std::min(text.find_first_of(breaks, at + value.size()), text.size());
  std::error_code is_none;
  return begin <= at && std::filesystem::exists(text.substr(begin, end - begin), is_none);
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
    learn(span, Grade::maybe);
    if (const std::size_t colon = span.find(':'); colon != std::string_view::npos) {
      learn(span.substr(colon + 1), Grade::surely);  // This is a login's password.
    }
  }
}

void learn_secret_setting(std::string_view name, std::string_view value) {
  if (const Secrecy secrecy = secrecy_of_name(name); secrecy != Secrecy::none) {
    learn(value, secrecy == Secrecy::surely ? Grade::surely : Grade::maybe);
  }
  learn_secrets_in(value);
}

void learn_private_value(std::string_view value) {
  const bool is_number_or_version =
      value.find_first_not_of("0123456789.") == std::string_view::npos;
  if (!is_number_or_version) learn(value, Grade::setting);
}

void learn_public_name(std::string_view name) {
  public_names().emplace(name);
  std::erase_if(known_values(), [&](const auto& known) {
    return known.second != Grade::surely && name.find(known.first.second) != std::string::npos;
  });
}

std::vector<std::string> secrets_known_to_builds(Secrecy least) {
  std::vector<std::string> values;
  for (const auto& [value, grade] : known_values()) {
    const auto shows_it = [&text = value.second](const std::string& name) {
      return name.find(text) != std::string::npos;
    };
    if (grade >= (least == Secrecy::surely ? Grade::surely : Grade::maybe) &&
        std::ranges::none_of(public_names(), shows_it))
      values.push_back(value.second);
  }
  return values;
}

std::string mask_secret(std::string text, std::string_view value) {
  for (std::size_t at = text.find(value); at != std::string::npos;) {
    const bool stays = is_in_name_or_path(text, at, value);
    if (!stays) text.replace(at, value.size(), hidden_mark);
    at = text.find(value, at + (stays ? 1 : hidden_mark.size()));
  }
  return text;
}

std::string mask_known_secrets(std::string text) {
  for (const auto& known : known_values()) text = mask_secret(std::move(text), known.first.second);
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
