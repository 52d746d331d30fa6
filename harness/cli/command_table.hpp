#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace lockstep::commands {

/// This is a command line that has been read.
struct Invocation {
  std::unique_ptr<CLI::App> app;
  std::unique_ptr<Subcommand> command;
  std::vector<std::string> inputs;  ///< These are its words that may name files which it reads.
};

/// It gives nothing if the user asked for help or the version, which has then been printed.
std::optional<Invocation> parse_command_line(std::span<char*> arguments);

}  // namespace lockstep::commands
