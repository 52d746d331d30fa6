#include "base/secret_spans.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view word_breaks = " \t\r\n'\"\\";

bool is_quote(char c) {
  return c == '\'' || c == '"';
}

bool is_token_shaped(std::string_view value) {
  constexpr std::array prefixes = {"ghp_",  "gho_",  "ghs_", "github_pat_", "glpat-", "glcbt-",
                                   "xoxb-", "xoxp-", "sk-",  "AKIA",        "hf_",    "eyJ"};
  if (value.size() >= 16 &&
      std::ranges::any_of(prefixes, [&](const char* start) { return value.starts_with(start); })) {
    return true;
  }
  // Otherwise: a long unbroken run of digits and letters of both cases.
  const auto has = [&](int (*kind)(int)) {
    return std::ranges::any_of(value, [&](unsigned char c) { return kind(c) != 0; });
  };
  return value.size() >= 32 && value.find_first_of("/._-,:;<>()=") == nowhere && has(::isdigit) &&
         has(::isupper) && has(::islower);
}

class SecretFinder {
 public:
  explicit SecretFinder(std::string_view text) : text_(text) {}

  std::vector<std::string_view> find() && {
    for (std::size_t at = 0; (at = text_.find_first_not_of(word_breaks, at)) != nowhere;) {
      const std::size_t end = end_of_word(at);
      look_at(at, end);
      at = std::max(end, done_);
    }
    return std::move(found_);
  }

 private:
  std::size_t first_of(std::string_view characters, std::size_t from) const {
    return std::min(text_.find_first_of(characters, from), text_.size());
  }

  std::size_t end_of_word(std::size_t begin) const { return first_of(word_breaks, begin); }

  /// The value runs up to the quote that closes the one before `opened`, or else to the end of the
  /// line.
  std::size_t end_of_quoted(std::size_t opened, std::size_t from) const {
    const bool is_quoted = opened > 0 && is_quote(text_[opened - 1]);
    std::size_t end = first_of(is_quoted ? std::string{text_[opened - 1], '\n'} : "\n", from);
    while (end > from && text_[end - 1] == '\\') --end;
    return end;
  }

  /// Gives the shell word that starts here, less its quotes.
  std::string_view value_at(std::size_t begin) const {
    const std::size_t first = std::min(text_.find_first_not_of("'\"\\", begin), text_.size());
    const std::size_t end = first > begin ? end_of_quoted(first, first) : end_of_word(first);
    return text_.substr(first, end - first);
  }

  std::string_view value_after(std::size_t end) const {
    return value_at(std::min(text_.find_first_not_of(' ', end), text_.size()));
  }

  void add(std::string_view value) {
    const bool is_reference = value.starts_with('$') || value.starts_with("(hidden");
    const auto begin = static_cast<std::size_t>(value.data() - text_.data());
    if (value.empty() || begin < done_ || is_reference || is_plain_value(value)) return;
    found_.push_back(value);
    done_ = begin + value.size();
  }

  void look_at(std::size_t begin, std::size_t end) {
    const std::string_view word = text_.substr(begin, end - begin);
    const bool opens_quote = begin > 0 && is_quote(text_[begin - 1]);
    if (word.find('=') != nowhere || word.find("://") != nowhere) {
      look_at_settings(begin, end, opens_quote);
    } else if (word == "-u" || word == "--user") {
      add_login(value_after(end));
    } else if (word == "Bearer" ||
               (word.starts_with("--") && secrecy_of_name(word) != Secrecy::none)) {
      if (const std::string_view value = value_after(end); !value.starts_with('-')) add(value);
    } else if (word.ends_with(':') && ((opens_quote && secrecy_of_name(word) != Secrecy::none) ||
                                       lower_case(std::string(word)) == "authorization:")) {
      std::string_view header = text_.substr(end, end_of_quoted(begin, end) - end);
      for (const std::string_view lead : {" ", "Bearer ", "Basic ", "basic ", "token "}) {
        if (header.starts_with(lead)) header.remove_prefix(lead.size());
      }
      add(header);
    } else if (is_token_shaped(word)) {
      add(word);
    }
  }

  /// A user's and a group's numbers are no login.
  void add_login(std::string_view value) {
    const std::size_t colon = value.find(':');
    if (colon != nowhere && !is_plain_value(value.substr(0, colon))) add(value.substr(colon + 1));
  }

  /// A word may be such as --env=NAME=VALUE, or an address with its login and query.
  void look_at_settings(std::size_t begin, std::size_t end, bool opens_quote) {
    for (std::size_t at = begin; at < end; at = std::max(at, done_) + 1) {
      const std::size_t start = at;
      at = std::min(end, first_of("=?& \n", start));
      const std::string_view part = text_.substr(start, at - start);
      const bool is_name = at < end && text_[at] == '=';
      if (part.find("://") != nowhere) {
        look_at_address(text_.substr(start, end - start));
      } else if (is_name && part == "--user") {
        add_login(value_at(at + 1));
      } else if (is_name && secrecy_of_name(part) != Secrecy::none) {
        const bool runs_on = opens_quote && part.starts_with("-D");
        add(runs_on ? text_.substr(at + 1, end_of_quoted(begin, at + 1) - at - 1)
                    : value_at(at + 1));
      } else if (is_token_shaped(part)) {
        add(part);
      }
    }
  }

  void look_at_address(std::string_view address) {
    const std::size_t host = address.find("://") + 3;
    const std::size_t path = std::min(address.find('/', host), address.size());
    if (const std::size_t at = address.rfind('@', path); at != nowhere && at > host) {
      add(address.substr(host, at - host));
    }
    if (address.substr(host).starts_with("hooks.") || address.find("/webhook") != nowhere) {
      add(address.substr(path));
    }
  }

  std::string_view text_;
  std::vector<std::string_view> found_;
  std::size_t done_ = 0;
};

}  // namespace

Secrecy secrecy_of_name(std::string_view name) {
  std::string words = "_";
  for (const unsigned char c : name.starts_with("-D") ? name.substr(2) : name) {
    words += std::isalnum(c) != 0 ? static_cast<char>(std::toupper(c)) : '_';
  }
  words += '_';
  const auto is_in_name = [&](const char* word) { return words.find(word) != nowhere; };
  constexpr std::array sure = {"TOKEN_", "SECRET",  "PASSW",   "PASSPHRASE", "CREDENTIAL",
                               "APIKEY", "API_KEY", "WEBHOOK", "_PAT_",      "_AUTHORIZ"};
  // These count as whole words only: UCX_IB_PKEY and BYPASS are ordinary settings.
  constexpr std::array doubtful = {"_KEY_", "_PASS_", "_AUTH_", "_PWD_", "COOKIE", "TOKEN"};
  if (std::ranges::any_of(sure, is_in_name)) return Secrecy::surely;
  return name != "PWD" && std::ranges::any_of(doubtful, is_in_name) ? Secrecy::maybe
                                                                    : Secrecy::none;
}

std::vector<std::string_view> secret_spans(std::string_view text) {
  return SecretFinder(text).find();
}

}  // namespace lockstep
