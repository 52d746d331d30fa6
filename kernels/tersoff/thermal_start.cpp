#include "tersoff/thermal_start.hpp"

#include <cmath>

namespace lockstep::kernels::tersoff {
namespace {

constexpr double boltzmann = 8.617343e-5;  // eV/K

/// A number in [-1, 1) that depends on `key` alone (the SplitMix64 finaliser).
KOKKOS_INLINE_FUNCTION double scramble(std::uint64_t key) {
  key = (key + 1) * 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 30U)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27U)) * 0x94d049bb133111eb;
  return static_cast<double>((key ^ (key >> 31U)) >> 11U) * 0x1p-52 - 1;
}

struct PlaceAtoms {
  Lattice lattice;
  Indices ids;
  Doubles speed_limits;
  Atoms atoms;

  KOKKOS_FUNCTION void operator()(int i) const {
    const Atom atom = lattice.site(ids(i));
    atoms.id(i) = atom.id;
    atoms.type(i) = atom.type;
    store(atoms.position, i, atom.position);
    for (int axis = 0; axis < 3; ++axis) {
      atoms.velocity(i, axis) =
          speed_limits(atom.type) * scramble(3 * static_cast<std::uint64_t>(atom.id) + axis);
    }
  }
};

}  // namespace

ThermalStart::ThermalStart(const Crystal& crystal, const Domain& domain, double kelvin)
    : lattice_(crystal.lattice()) {
  std::vector<int> ids;
  for (int id = 0; id < crystal.atom_count(); ++id) {
    if (domain.owns(lattice_.site(id).position)) ids.push_back(id);
  }
  ids_ = to_device("tersoff::first_ids", ids);

  std::vector<double> limits;
  for (const double mass : masses_of(crystal.potential)) {
    // Uniform in each component, with the variance kT/m.
    limits.push_back(std::sqrt(3 * boltzmann * kelvin / (mass * kinetic_energy_unit)));
  }
  speed_limits_ = to_device("tersoff::speed_limits", limits);
}

void ThermalStart::place(Atoms& atoms) const {
  atoms.owned = atoms.total = ids_.extent_int(0);
  atoms.grow(atoms.owned);
  Kokkos::parallel_for("tersoff::place", Range(0, atoms.owned),
                       PlaceAtoms{lattice_, ids_, speed_limits_, atoms});
}

}  // namespace lockstep::kernels::tersoff
