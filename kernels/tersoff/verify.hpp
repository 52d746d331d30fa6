#pragma once

#include <vector>

#include "tersoff/crystal.hpp"
#include "tersoff/simulation.hpp"

namespace lockstep::kernels::tersoff {

struct Snapshot {
  std::vector<Atom> atoms;  ///< This rank's.
  Energy energy;
};

Snapshot take_snapshot(const Simulation& simulation);

/// Throws on all ranks unless `end` can follow from `start`: no atom is lost, the atoms have moved,
/// energy is conserved, and the forces on some atoms match the reference's.
void verify(const Crystal& crystal, const Snapshot& start, const Snapshot& end);

}  // namespace lockstep::kernels::tersoff
