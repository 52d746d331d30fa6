#pragma once

#include "process/command.hpp"

namespace lockstep {

/// The whole life of a forked process that stands between Lockstep and a command.
///
/// It runs the command with its output going to `output`. When the command ends, or the other end
/// of `link` closes, it ends every descendant, and writes the command's wait status to `link`.
/// The link closes however Lockstep dies, so even SIGKILL leaves no process behind.
[[noreturn]] void guard(const Command& command, int link, int output) noexcept;

}  // namespace lockstep
