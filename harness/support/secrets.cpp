#include "support/secrets.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace lockstep {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_secret_name(std::string_view name) {
  std::string words = "_";
  for (const unsigned char c : name) {
    words += std::isalnum(c) != 0 ? static_cast<char>(std::toupper(c)) : '_';
  }
  words += '_';
  // KEY and PASS count as whole words only: UCX_IB_PKEY and BYPASS are ordinary settings.
  constexpr std::array telling = {"TOKEN",      "SECRET", "PASSW",     "PASSPHRASE",
                                  "CREDENTIAL", "COOKIE", "APIKEY",    "_KEY_",
                                  "_PASS_",     "_AUTH_", "_AUTHORIZ", "_PWD_"};
  return std::ranges::any_of(telling, [&](const char* word) { return words.find(word) != npos; });
}

bool is_token_shaped(std::string_view value) {
  constexpr std::array prefixes = {"ghp_",  "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-",
                                   "xoxp-", "sk-",  "AKIA", "hf_",         "eyJ"};
  if (value.size() >= 16 &&
      std::ranges::any_of(prefixes, [&](const char* start) { return value.starts_with(start); })) {
    return true;
  }
  // Otherwise: a long unbroken run of digits and letters of both cases.
  const auto has = [&](int (*kind)(int)) {
    return std::ranges::any_of(value, [&](unsigned char c) { return kind(c) != 0; });
  };
  return value.size() >= 32 && !value.starts_with('/') && value.find_first_of("._-,:;") == npos &&
         has(::isdigit) && has(::isupper) && has(::islower);
}

std::string hide_login(std::string word) {
  const std::size_t scheme = word.find("://");
  if (scheme == npos) return word;
  const std::size_t host = scheme + 3;
  const std::size_t at = word.rfind('@', word.find('/', host));
  if (at != npos && at > host) word.replace(host, at - host, hidden_mark);
  return word;
}

std::string hide_in_word(std::string_view word) {
  if (is_token_shaped(word)) return std::string(hidden_mark);
  const std::size_t equals = word.find('=');
  if (equals == npos) return hide_login(std::string(word));
  const std::string_view name = word.substr(0, equals);
  const bool secret = is_secret_name(name.starts_with("-D") ? name.substr(2) : name);
  return hide_login(std::string(name)) + "=" +
         (secret ? std::string(hidden_mark) : hide_in_word(word.substr(equals + 1)));
}

/// The end of the shell word that starts at `begin`; quoted blanks belong to it.
std::size_t end_of_word(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  for (; end < text.size() && text[end] != ' '; ++end) {
    if (text[end] == '\'' || text[end] == '"') {
      const std::size_t closing = text.find(text[end], end + 1);
      if (closing != npos) end = closing;
    }
  }
  return end;
}

}  // namespace

std::string hide_secrets(std::string_view text) {
  std::string shown;
  bool follows_secret_flag = false;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = end_of_word(text, begin);
    const std::string_view word = text.substr(begin, end - begin);
    if (!word.empty()) {
      shown += follows_secret_flag ? std::string(hidden_mark) : hide_in_word(word);
      follows_secret_flag =
          word.starts_with("--") && word.find('=') == npos && is_secret_name(word);
    }
    if (end < text.size()) shown += ' ';
    begin = end + 1;
  }
  return shown;
}

std::string hide_secrets(std::string_view name, std::string_view value) {
  return is_secret_name(name) ? std::string(hidden_mark) : hide_secrets(value);
}

}  // namespace lockstep
