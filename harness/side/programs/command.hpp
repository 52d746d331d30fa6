#pragma once

#include <memory>
#include <optional>

#include "side/kinds.hpp"

namespace lockstep {

/// A command is a line of shell. Each launch of it runs all its cases once.

/// Runs the command once, untimed, to find its cases. That also fills the file cache.
std::optional<Side> probe_command(const LaunchSpec& side, std::optional<Error>& refusal);

std::unique_ptr<Driver> make_command_driver(DriverSetup setup);

/// Gives the command, its launcher and its settings, for a fingerprint.
Properties facts_of_command(const LaunchSpec& side);

/// Gives all that is known of a program that cannot be asked.
Properties software_seen_from_outside(const LaunchSpec& side);

}  // namespace lockstep
