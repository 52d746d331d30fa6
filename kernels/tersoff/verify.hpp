#pragma once

#include <vector>

#include "tersoff/crystal.hpp"
#include "tersoff/simulation.hpp"

namespace lockstep::kernels::tersoff {

struct Snapshot {
  std::vector<Atom> atoms;  ///< This rank's.
  Energy energy;
  int left_out = 0;  ///< Of its atoms.
};

Snapshot take_snapshot(const Simulation& simulation);

/// Holds only the atoms that `verify` looks at, of a crystal that has stayed in its place.
Snapshot take_excerpt(const Crystal& crystal, const Simulation& simulation);

/// Throws on all ranks unless `end` can follow from `start`: no atom is lost, the atoms have moved,
/// energy is conserved, and the forces on some atoms match the reference's.
void verify(const Crystal& crystal, const Snapshot& start, const Snapshot& end);

/// Holds every atom's force against the reference's, and returns the largest difference in
/// eV/Angstrom. Its time grows with the square of the number of atoms.
double verify_all_forces(const Crystal& crystal, const Snapshot& snapshot);

}  // namespace lockstep::kernels::tersoff
