#pragma once

#include <optional>

#include "commands/commands.hpp"

namespace lockstep::cli {

struct Invocation {
  CommandResult (*command)(const Context&);
  Options options;
};

/// Nothing if the user asked for help or the version, which has then been printed.
std::optional<Invocation> parse_command_line(int argc, char** argv);

}  // namespace lockstep::cli
