#pragma once

#include <chrono>
#include <string>

#include "report/terminal.hpp"

namespace lockstep {

/// Progress on standard error: one line that rewrites itself on a terminal, and a line now and then
/// in a log.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(const std::string& line, bool lasting);
  void clear();

 private:
  Terminal terminal_ = Terminal::of(stderr);
  std::size_t shown_ = 0;
  std::chrono::steady_clock::time_point last_logged_ = std::chrono::steady_clock::now();
};

}  // namespace lockstep
