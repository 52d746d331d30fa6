#include "report/progress.hpp"

#include "report/console.hpp"

namespace lockstep {

void Progress::show(const std::string& line, bool lasting) {
  constexpr std::chrono::seconds log_interval(5);
  const auto now = std::chrono::steady_clock::now();
  clear();
  if (terminal_.interactive && !lasting) {
    const std::string fitted = printable(line).substr(0, terminal_.columns - 1);
    std::fputs(fitted.c_str(), stderr);
    shown_ = fitted.size();
  } else if (lasting || now - last_logged_ >= log_interval) {
    print_to(stderr, "lockstep: " + line + "\n");
    last_logged_ = now;
  }
}

void Progress::clear() {
  if (shown_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(shown_), "");
  shown_ = 0;
}

}  // namespace lockstep
