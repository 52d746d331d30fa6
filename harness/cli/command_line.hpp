#pragma once

#include <span>

namespace lockstep {

/// This is all of the lockstep command. Returns its exit code.
int run_command_line(std::span<char*> arguments);

}  // namespace lockstep
