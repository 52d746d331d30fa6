#pragma once

#include <cstdio>
#include <string>

namespace lockstep {

enum class Style { plain, bold, dim, red, yellow, green };

/// This says what a stream can show. That is decided once, here.
struct Terminal {
  bool interactive = false;
  bool color = false;
  std::size_t columns = 80;

  /// There is no colour in a pipe, under NO_COLOR, or with TERM=dumb.
  static Terminal of(std::FILE* stream);

  std::string paint(const std::string& text, Style style) const;
};

/// Gives the text less the known secrets, with control characters spelt out, as \x1b. Only the
/// codes of Terminal::paint stay, if there is `color`.
std::string printable(const std::string& text, bool color = false);

/// This is the one way to standard output and error. It gives false if it could not be written.
bool print_to(std::FILE* stream, const std::string& text);

/// Progress, on standard error.

/// Prints a line that stays.
void announce(const std::string& line);

/// Prints a line that the next one overtakes. A terminal has it rewritten, and a log gets one now
/// and then.
void show_status(const std::string& line);

/// Call this before anything else is printed.
void clear_status();

}  // namespace lockstep
