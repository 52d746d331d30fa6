#pragma once

#include <vector>

#include "tersoff/atoms.hpp"
#include "tersoff/domain.hpp"
#include "tersoff/potential.hpp"

namespace lockstep::kernels::tersoff {

/// One amu Angstrom^2 / ps^2, in eV.
inline constexpr double kinetic_energy_unit = 1.0364269e-4;

/// A cube of diamond cells. Two elements make zinc blende; more take the sites in turn.
struct Crystal {
  Potential potential;
  double lattice_constant;
  int cells;  ///< Along each edge.

  int atom_count() const { return 8 * cells * cells * cells; }
  double box_length() const { return lattice_constant * cells; }

  /// An atom at rest on its site.
  Atom site(int id) const;
};

/// The masses of the potential's elements, in amu. One that is not known here weighs as silicon.
std::vector<double> masses_of(const Potential& potential);

/// The lattice constant with the lowest energy, to 0.01 Angstrom.
double relaxed_lattice_constant(const Potential& potential);

/// This rank's atoms, on their sites, with velocities drawn for `kelvin`. An atom's velocity
/// depends on its id alone, so every rank count starts from the same state.
std::vector<Atom> thermal_atoms(const Crystal& crystal, const Domain& domain, double kelvin);

}  // namespace lockstep::kernels::tersoff
