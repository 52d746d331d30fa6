#pragma once

#include <re2/re2.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/run_builder.hpp"

namespace lockstep::readers {

using Words = std::vector<std::string_view>;

/// Goes through the lines of a log that hold anything, less what launchers put before them.
class Lines {
 public:
  explicit Lines(std::string_view log) : rest_(log) {}

  bool next();

  std::string_view text() const { return text_; }
  std::size_t number() const { return number_; }
  const Words& words() const { return words_; }

  void drop_first_word();

  /// Nothing ends it, so the rest of it may be lost.
  bool is_unended() const { return unended_; }

 private:
  std::string_view rest_;
  std::string_view text_;
  std::size_t number_ = 0;
  Words words_;
  bool unended_ = false;
};

/// Gives the line without indentation, Markdown's >, a CI's time stamp, and labels such as
/// `[1,0]<stdout>:`, `[0]`, `0:` and `node7:`.
std::string_view without_prefixes(std::string_view line);

std::string_view trimmed(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  // Each format looks for its marks in the whole file, and this is several times as fast as `find`.
  return !text.empty() && ::memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

/// `list` has a space before and after each word.
inline bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word, 1); !word.empty() && at < list.size();
       at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Gives the word that comes `distance` after `word`, or nothing if there is none.
std::string_view word_after(const Words& words, std::string_view word, std::size_t distance = 1);

/// It gives nothing unless all of the word is a number. "nan" and "inf" are.
std::optional<Printed> to_number(std::string_view word);

std::optional<std::int64_t> to_count(std::string_view word);

/// "Bi-Directional Bandwidth" gives "bi-directional-bandwidth".
std::string to_slug(std::string_view text);

/// Gives the cells of a row such as "| a | b |", or nothing for any other line.
Words cells_between_bars(std::string_view line);

/// Gives the text in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

/// Says whether the pattern matches all of the text. Its groups go into the strings.
template <class... Groups>
bool matches(std::string_view text, const RE2& pattern, Groups*... groups) {
  return RE2::FullMatch({text.data(), text.size()}, pattern, groups...);
}

}  // namespace lockstep::readers
