#pragma once

#include <span>

namespace lockstep {

/// Gives all of the lockstep command. Returns its exit code.
int run_command_line(std::span<char*> arguments);

}  // namespace lockstep
