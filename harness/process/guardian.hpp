#pragma once

#include "process/command.hpp"
#include "process/interrupt.hpp"

namespace lockstep {

struct Ending {
  int status = 0;  ///< As waitpid gives it.
  Seconds wall{0};
  Seconds cpu{0};  ///< Of all its processes on this host.
};

/// The whole life of a forked process that stands between Lockstep and a command.
///
/// It runs the command with its output going to `output`. When the command ends, or the other end
/// of `link` closes, it ends every descendant, and writes the command's Ending to `link`.
/// The link closes however Lockstep dies, so even SIGKILL leaves no process behind.
[[noreturn]] void guard(const Command& command, int link, int output) noexcept;

}  // namespace lockstep
