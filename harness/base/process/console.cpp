#include "base/process/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <format>
#include <string_view>

#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

bool starts_with_color(std::string_view text) {
  const std::size_t end = text.find_first_not_of("0123;", 2);
  return text.starts_with("\033[") && end != std::string_view::npos && text[end] == 'm';
}

bool starts_with_control(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) == 0xc2)
    return text.size() > 1 && byte(1) >= 0x80 &&
           byte(1) < 0xa0;  // This is a C1 control character in UTF-8.
  const bool is_layout = text[0] == '\n' || text[0] == '\t' || text.starts_with("\r\n");
  return (byte(0) < ' ' && !is_layout) || byte(0) == 0x7f;
}

std::size_t status_width = 0;
auto last_announced = std::chrono::steady_clock::now();

}  // namespace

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
  return std::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::string printable(const std::string& text, bool color) {
  const std::string masked = mask_known_secrets(text);
  std::string shown;
  for (std::string_view rest = masked; !rest.empty(); rest.remove_prefix(1)) {
    if (!starts_with_control(rest) || (color && starts_with_color(rest))) {
      shown += rest.front();
      continue;
    }
    if (rest.front() == '\xc2') rest.remove_prefix(1);
    shown += std::format("\\x{:02x}", static_cast<unsigned char>(rest.front()));
  }
  return shown;
}

bool print_to(std::FILE* stream, const std::string& text) {
  return std::fputs(printable(text, Terminal::of(stream).color).c_str(), stream) >= 0 &&
         std::fflush(stream) == 0;
}

void announce(const std::string& line) {
  clear_status();
  print_to(stderr, "lockstep: " + line + "\n");
  last_announced = std::chrono::steady_clock::now();
}

void show_status(const std::string& line) {
  constexpr std::chrono::seconds log_interval(5);
  static const Terminal terminal = Terminal::of(stderr);
  if (!terminal.interactive) {
    if (std::chrono::steady_clock::now() - last_announced >= log_interval) announce(line);
    return;
  }
  clear_status();
  const std::string fitted = printable(line).substr(0, terminal.columns - 1);
  std::fputs(fitted.c_str(), stderr);
  status_width = fitted.size();
}

void clear_status() {
  if (status_width > 0) std::fputs(("\r" + std::string(status_width, ' ') + "\r").c_str(), stderr);
  status_width = 0;
}

}  // namespace lockstep
