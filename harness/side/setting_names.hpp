#pragma once

#include <string>
#include <vector>

#include "side/side.hpp"

/// MPI, UCX and libfabric ignore a variable that they do not know, which would measure as `same`.
namespace lockstep {

/// Whether any of the side's settings has to be looked up among MPI's control variables.
bool has_mpi_settings(const LaunchSpec& side);

/// Fills in the side's unknown settings, and warns of those that cannot be checked or have no use.
void check_spelling(Side& probed, const std::vector<std::string>& mpi_tunables);

/// Throws if the sides differ in a setting that none of them knows. Returns all their warnings.
Notes vet_settings(const std::vector<Side>& sides, bool trust_settings);

}  // namespace lockstep
