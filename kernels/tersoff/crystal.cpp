#include "tersoff/crystal.hpp"

#include <cmath>
#include <map>

#include "tersoff/reference.hpp"

namespace lockstep::kernels::tersoff {
namespace {

constexpr double boltzmann = 8.617343e-5;  // eV/K

/// A number in [-1, 1) that depends on `key` alone (the SplitMix64 finaliser).
double scramble(std::uint64_t key) {
  key = (key + 1) * 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 30U)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27U)) * 0x94d049bb133111eb;
  return std::ldexp(static_cast<double>((key ^ (key >> 31U)) >> 11U), -52) - 1;
}

}  // namespace

Atom Crystal::site(int id) const {
  const int cell = id / 8;
  const int face = id / 2 % 4;    // Of the face-centred cube: 0 is its corner.
  const int sublattice = id % 2;  // The second lies a quarter along the diagonal.
  const Int3 corner = {cell / (cells * cells), cell / cells % cells, cell % cells};
  Atom atom;
  atom.id = id;
  atom.type = id % potential.types();
  for (int axis = 0; axis < 3; ++axis) {
    const double centring = face != 0 && face - 1 != axis ? 0.5 : 0;
    atom.position[axis] = lattice_constant * (corner[axis] + centring + 0.25 * sublattice);
  }
  return atom;
}

std::vector<double> masses_of(const Potential& potential) {
  const std::map<std::string, double> known = {{"B", 10.81},  {"C", 12.011}, {"N", 14.007},
                                               {"O", 15.999}, {"Si", 28.06}, {"Ga", 69.723},
                                               {"Ge", 72.63}};
  std::vector<double> masses;
  masses.reserve(potential.elements.size());
  for (const std::string& element : potential.elements) {
    masses.push_back(known.at(known.count(element) > 0 ? element : "Si"));
  }
  return masses;
}

double relaxed_lattice_constant(const Potential& potential) {
  constexpr int middle_cell = 13;  // Of 3 x 3 x 3.
  double best = 0;
  double lowest = 0;
  for (int hundredths = 300; hundredths <= 700; ++hundredths) {
    const Crystal crystal{potential, hundredths / 100.0, 3};
    std::vector<Atom> cluster(crystal.atom_count());
    for (int id = 0; id < crystal.atom_count(); ++id) cluster[id] = crystal.site(id);
    double energy = 0;
    for (int id = 8 * middle_cell; id < 8 * (middle_cell + 1); ++id) {
      energy += reference_site_energy(potential, cluster, cluster[id]);
    }
    if (energy < lowest) {
      lowest = energy;
      best = crystal.lattice_constant;
    }
  }
  if (best == 0) {
    throw std::runtime_error("the potential binds no diamond lattice of 3 to 7 Angstrom");
  }
  return best;
}

std::vector<Atom> thermal_atoms(const Crystal& crystal, const Domain& domain, double kelvin) {
  const std::vector<double> masses = masses_of(crystal.potential);
  std::vector<Atom> atoms;
  for (int id = 0; id < crystal.atom_count(); ++id) {
    Atom atom = crystal.site(id);
    if (!domain.owns(atom.position)) continue;
    // Uniform in each component, with the variance kT/m.
    const double limit =
        std::sqrt(3 * boltzmann * kelvin / (masses[atom.type] * kinetic_energy_unit));
    for (int axis = 0; axis < 3; ++axis) {
      atom.velocity[axis] = limit * scramble(3 * static_cast<std::uint64_t>(id) + axis);
    }
    atoms.push_back(atom);
  }
  return atoms;
}

}  // namespace lockstep::kernels::tersoff
