#pragma once

#include "tersoff/force.hpp"

namespace lockstep::kernels::tersoff {

/// The force kernel for a host, where a cache holds what a GPU has to compute twice. It adds to
/// `scattered`, and returns the owned atoms' energy.
double add_forces_in_batches(const Atoms& atoms, const NeighborList& neighbors,
                             const Potential& potential, const ScatteredForces& scattered);

}  // namespace lockstep::kernels::tersoff
