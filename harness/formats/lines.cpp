#include "formats/lines.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace lockstep::readers {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

bool is_host_or_rank(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  });
}

template <class Number>
bool parse_all(std::string_view word, Number& number) {
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && stop == word.data() + word.size();
}

/// It gives 0 if the line has none.
std::size_t prefix_length(std::string_view line) {
  constexpr std::size_t longest = 100;
  const std::string_view head = line.substr(0, longest);
  if (head.starts_with('>')) return 1;
  const std::size_t colon = head.find(':');
  if (const std::size_t tag = colon < longest ? head.find("<stdout>:") : colon; tag < longest) {
    // A tag after figures belongs to a second line that was glued to this one.
    const std::string_view size = first_word(head);
    const std::string_view figure = trimmed(head.substr(size.size()));
    if (to_count(size) && !figure.empty() && is_digit(figure[0])) return 0;
    return tag + std::string_view("<stdout>:").size();
  }
  if (head.starts_with('[')) return head.find(']') + 1;
  if (colon >= longest) return 0;

  const std::string_view word = first_word(head);
  const bool is_time = word.size() > 18 && is_digit(word[0]) && word[4] == '-' && word[10] == 'T';
  if (is_time) return word.size();
  const bool ends_a_word = colon + 1 == head.size() || is_blank(head[colon + 1]);
  const std::string_view label = head.substr(0, colon);
  if (!ends_a_word || std::ranges::none_of(word, is_digit)) return 0;
  // Cray's PALS writes the host, and then the rank.
  const bool has_rank = label.size() > word.size() && to_count(label.substr(word.size() + 1));
  return is_host_or_rank(has_rank ? word : label) ? colon + 1 : 0;
}

}  // namespace

bool Lines::next() {
  while (!rest_.empty()) {
    const std::size_t end = rest_.find('\n');
    unended_ = end == std::string_view::npos;
    text_ = without_prefixes(rest_.substr(0, end));
    rest_.remove_prefix(unended_ ? rest_.size() : end + 1);
    ++number_;
    if (text_.empty()) continue;

    constexpr std::size_t max_words = 256;
    words_.clear();
    for (std::string_view left = text_; !left.empty() && words_.size() < max_words;) {
      words_.push_back(first_word(left));
      left = trimmed(left.substr(words_.back().size()));
    }
    return true;
  }
  return false;
}

void Lines::drop_first_word() {
  text_ = trimmed(text_.substr(words_.front().size()));
  words_.erase(words_.begin());
}

std::string_view without_prefixes(std::string_view line) {
  constexpr int most = 4;
  line = trimmed(line);
  for (int count = 0; count < most; ++count) {
    const std::size_t length = prefix_length(line);
    if (length == 0) break;
    line = trimmed(line.substr(length));
  }
  return line;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view word_after(const Words& words, std::string_view word, std::size_t distance) {
  const auto index = static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
  return index + distance < words.size() ? words[index + distance] : "";
}

std::optional<Printed> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Printed number{0, 1};
  if (!parse_all(word, number.value)) return std::nullopt;
  bool past_point = false;
  std::size_t length = 0;
  for (; length < word.size() && word[length] != 'e' && word[length] != 'E'; ++length) {
    if (past_point) number.step *= 0.1;
    past_point = past_point || word[length] == '.';
  }
  if (length < word.size()) {
    number.step *= std::pow(10, to_number(word.substr(length + 1)).value_or(Printed()).value);
  }
  return number;
}

std::optional<std::int64_t> to_count(std::string_view word) {
  std::int64_t count = 0;
  return parse_all(word, count) && count >= 0 ? std::optional(count) : std::nullopt;
}

std::string to_slug(std::string_view text) {
  std::string slug;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) {
      slug += static_cast<char>(std::tolower(c));
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

Words cells_between_bars(std::string_view line) {
  Words cells;
  if (!line.starts_with('|')) return cells;
  for (line.remove_prefix(1); contains(line, "|"); line.remove_prefix(line.find('|') + 1)) {
    cells.push_back(trimmed(line.substr(0, line.find('|'))));
  }
  return cells;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 70;
  return "'" + std::string(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

}  // namespace lockstep::readers
