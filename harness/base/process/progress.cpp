#include "base/process/progress.hpp"

#include <chrono>

#include "base/process/console.hpp"
#include "base/process/terminal.hpp"

namespace lockstep {
namespace {

std::size_t status_width = 0;
auto last_announced = std::chrono::steady_clock::now();

}  // namespace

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
  if (status_width > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(status_width), "");
  status_width = 0;
}

}  // namespace lockstep
