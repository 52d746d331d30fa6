#pragma once

#include <string>
#include <vector>

#include "base/note.hpp"
#include "side/launch_spec.hpp"
#include "side/side.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {

/// Gives the variables that a side's ranks are asked about: its own, and this process's that bear
/// on speed.
std::vector<std::string> settings_to_confirm(const LaunchSpec& side);

/// Holds what each rank saw against what it should have. Throws if one of the side's own settings
/// that bear on speed did not arrive, and returns a warning for any other.
Notes confirm_settings(const LaunchSpec& side, const Hosts& hosts,
                       const std::vector<protocol::Reply>& seen);

/// MPI, UCX and libfabric ignore a variable that they do not know, which would measure as `same`.

/// Says whether any of the side's settings has to be looked up among MPI's control variables.
bool has_mpi_settings(const LaunchSpec& side);

/// Fills in the side's unknown settings, and warns of those that cannot be checked or have no use.
void check_spelling(Side& probed, const std::vector<std::string>& mpi_tunables);

/// Throws if the sides differ in a setting that none of them knows. Returns all their warnings.
Notes vet_settings(const std::vector<Side>& sides, bool trust_settings);

}  // namespace lockstep
