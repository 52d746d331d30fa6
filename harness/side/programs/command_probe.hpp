#pragma once

#include "side/probe.hpp"

namespace lockstep {

/// The command, its launcher and its settings, for a fingerprint.
Properties facts_of_command(const LaunchSpec& side);

/// Runs a side's command once, untimed, to find its cases. That also fills the file cache.
Side probe_command(const LaunchSpec& side);

/// All that is known of a program that cannot be asked.
Properties software_seen_from_outside(const LaunchSpec& side);

}  // namespace lockstep
