#pragma once

#include <string>
#include <vector>

#include "base/note.hpp"
#include "side/launch_spec.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {

/// The variables that a side's ranks are asked about: its own, and this process's that bear on
/// speed.
std::vector<std::string> settings_to_confirm(const LaunchSpec& side);

/// Holds what each rank saw against what it should have. Throws if one of the side's own settings
/// that bear on speed did not arrive, and returns a warning for any other.
Notes confirm_settings(const LaunchSpec& side, const Hosts& hosts,
                       const std::vector<protocol::Reply>& seen);

}  // namespace lockstep
