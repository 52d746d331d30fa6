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

}  // namespace lockstep
