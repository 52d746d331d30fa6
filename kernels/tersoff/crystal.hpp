#pragma once

#include <vector>

#include "tersoff/atoms.hpp"
#include "tersoff/potential.hpp"

namespace lockstep::kernels::tersoff {

/// One amu Angstrom^2 / ps^2, in eV.
inline constexpr double kinetic_energy_unit = 1.0364269e-4;

/// A crystal's sites, in a form that a device can hold.
struct Lattice {
  double constant;
  int cells;
  int types;

  /// An atom at rest on its site.
  KOKKOS_FUNCTION Atom site(int id) const {
    const int cell = id / 8;
    const int face = id / 2 % 4;    // Of the face-centred cube: 0 is its corner.
    const int sublattice = id % 2;  // The second lies a quarter along the diagonal.
    const Kokkos::Array<int, 3> corner = {cell / (cells * cells), cell / cells % cells,
                                          cell % cells};
    Atom atom;
    atom.id = id;
    atom.type = id % types;
    for (int axis = 0; axis < 3; ++axis) {
      const double centring = face != 0 && face - 1 != axis ? 0.5 : 0;
      atom.position[axis] = constant * (corner[axis] + centring + 0.25 * sublattice);
    }
    return atom;
  }
};

/// A cube of diamond cells. Two elements make zinc blende; more take the sites in turn.
struct Crystal {
  Potential potential;
  double lattice_constant;
  int cells;  ///< Along each edge.

  int atom_count() const { return 8 * cells * cells * cells; }
  double box_length() const { return lattice_constant * cells; }
  Lattice lattice() const { return {lattice_constant, cells, potential.types()}; }
  Atom site(int id) const { return lattice().site(id); }
};

/// The masses of the potential's elements, in amu. One that is not known here weighs as silicon.
std::vector<double> masses_of(const Potential& potential);

/// The lattice constant with the lowest energy, to 0.01 Angstrom.
double relaxed_lattice_constant(const Potential& potential);

}  // namespace lockstep::kernels::tersoff
