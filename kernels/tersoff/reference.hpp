#pragma once

#include <vector>

#include "tersoff/atoms.hpp"
#include "tersoff/potential.hpp"

/// The potential once more, exactly as published and with no code in common with the kernel, to
/// check the kernel's answers by. It is slow, and knows no periodic box.
namespace lockstep::kernels::tersoff {

/// The energy of the bonds from one atom of a cluster.
double reference_site_energy(const Potential& potential, const std::vector<Atom>& cluster,
                             const Atom& center);

/// The force on cluster[index] by central differences, good to about 1e-7 eV/Angstrom. The cluster
/// must hold all atoms within two cutoffs of it.
Vec3 reference_force(const Potential& potential, std::vector<Atom> cluster, std::size_t index);

}  // namespace lockstep::kernels::tersoff
