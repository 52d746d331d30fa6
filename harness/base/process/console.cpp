#include "base/process/console.hpp"

#include <fmt/format.h>

#include <string_view>

#include "base/process/terminal.hpp"
#include "base/secrets.hpp"

namespace lockstep {
namespace {

bool starts_with_color(std::string_view text) {
  const std::size_t end = text.find_first_not_of("0123;", 2);
  return text.starts_with("\033[") && end != std::string_view::npos && text[end] == 'm';
}

bool starts_with_control(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) == 0xc2)
    return text.size() > 1 && byte(1) >= 0x80 && byte(1) < 0xa0;  // C1, in UTF-8.
  const bool is_layout = text[0] == '\n' || text[0] == '\t' || text.starts_with("\r\n");
  return (byte(0) < ' ' && !is_layout) || byte(0) == 0x7f;
}

}  // namespace

std::string printable(const std::string& text, bool color) {
  const std::string masked = mask_known_secrets(text);
  std::string shown;
  for (std::string_view rest = masked; !rest.empty(); rest.remove_prefix(1)) {
    if (!starts_with_control(rest) || (color && starts_with_color(rest))) {
      shown += rest.front();
      continue;
    }
    if (rest.front() == '\xc2') rest.remove_prefix(1);
    shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(rest.front()));
  }
  return shown;
}

bool print_to(std::FILE* stream, const std::string& text) {
  return std::fputs(printable(text, Terminal::of(stream).color).c_str(), stream) >= 0 &&
         std::fflush(stream) == 0;
}

}  // namespace lockstep
