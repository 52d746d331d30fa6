#include "base/process/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "base/text.hpp"

namespace lockstep {

Terminal Terminal::of(std::FILE* stream) {
  Terminal terminal;
  terminal.interactive = ::isatty(::fileno(stream)) != 0 && environment_value("TERM") != "dumb";
  terminal.color = terminal.interactive && environment_value("NO_COLOR").empty();
  winsize size{};
  if (::ioctl(::fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.columns = size.ws_col;
  }
  return terminal;
}

std::string Terminal::paint(const std::string& text, Style style) const {
  constexpr std::array codes = {"0", "1", "2", "1;31", "33", "32"};
  if (!color || style == Style::plain) return text;
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

}  // namespace lockstep
