#pragma once

#include <cstdio>
#include <string>

namespace lockstep {

enum class Style { plain, bold, dim, red, yellow, green };

/// What a stream can show. Decided once, here.
struct Terminal {
  bool interactive = false;
  bool color = false;
  std::size_t columns = 80;

  /// No colour in a pipe, under NO_COLOR, or with TERM=dumb.
  static Terminal of(std::FILE* stream);

  std::string paint(const std::string& text, Style style) const;
};

/// The text less the known secrets, with control characters spelt out, as \x1b. Only the codes of
/// Terminal::paint stay, if there is `color`.
std::string printable(const std::string& text, bool color = false);

/// The one way to standard output and error. False if it could not be written.
bool print_to(std::FILE* stream, const std::string& text);

/// Progress, on standard error.

/// A line that stays.
void announce(const std::string& line);

/// A line that the next one overtakes. A terminal has it rewritten, and a log gets one now and
/// then.
void show_status(const std::string& line);

/// Before anything else is printed.
void clear_status();

}  // namespace lockstep
