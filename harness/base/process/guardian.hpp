#pragma once

#include "base/process/command.hpp"
#include "base/process/interrupt.hpp"

namespace lockstep {

struct Ending {
  int status = 0;  ///< As waitpid gives it.
  Seconds wall{0};
  Seconds cpu{0};          ///< Of all its processes on this host.
  bool left_work = false;  ///< It ended while a job of its own ran on. A daemon is none.
  bool output_cut = false;
};

/// Each time a command's output has grown past this, what there is of it is dropped.
inline constexpr int max_output_mebibytes = 64;

/// The whole life of a forked process that stands between Lockstep and a command.
///
/// It runs the command with its output going to `output`. When the command ends, or the other end
/// of `link` closes, it ends every descendant, and writes the command's Ending to `link`.
/// The link closes however Lockstep dies, so even SIGKILL leaves no process behind.
[[noreturn]] void guard(const Command& command, int link, int output) noexcept;

}  // namespace lockstep
