#include "tersoff/force.hpp"

#include "common/launch_facts.hpp"
#include "tersoff/batched_force.hpp"
#include "tersoff/terms.hpp"

namespace lockstep::kernels::tersoff {
namespace {

/// Drops the skin from the lists: the three-body loops would pay for it squared.
struct Trim {
  Vectors position;
  NeighborList neighbors;
  double cutoff_squared;
  NeighborList bonded;

  KOKKOS_FUNCTION void operator()(int i) const {
    const Vec3 here = load(position, i);
    const int candidates = neighbors.count(i);
    int found = 0;
    for (int slot = 0; slot < candidates; ++slot) {
      const int j = neighbors.index(i, slot);
      const Vec3 apart = load(position, j) - here;
      bonded.index(i, found) = j;
      found += dot(apart, apart) < cutoff_squared ? 1 : 0;
    }
    bonded.count(i) = found;
  }
};

struct Bond {
  int atom;
  int type;
  double length;
  Vec3 unit;
};

/// What the force and energy kernels share: the bonds around an atom.
struct Bonds {
  Vectors position;
  Indices type;
  NeighborList list;
  Kokkos::View<Parameters*> entries;
  int types;

  KOKKOS_FORCEINLINE_FUNCTION Bond at(int i, int slot) const {
    const int j = list.index(i, slot);
    const Vec3 apart = load(position, j) - load(position, i);
    const double length = norm(apart);
    return {j, type(j), length, (1 / length) * apart};
  }

  KOKKOS_FORCEINLINE_FUNCTION const Parameters& entry(int i, const Bond& j, const Bond& k) const {
    return entries((type(i) * types + j.type) * types + k.type);
  }

  KOKKOS_FORCEINLINE_FUNCTION double zeta(int i, int j_slot, const Bond& j) const {
    double sum = 0;
    for (int k_slot = 0; k_slot < list.count(i); ++k_slot) {
      if (k_slot == j_slot) continue;
      const Bond k = at(i, k_slot);
      const Parameters& p = entry(i, j, k);
      if (k.length >= p.R + p.D) continue;
      sum += taper(p, k.length).value * angular(p, dot(j.unit, k.unit)).value *
             length_weight(p, j.length - k.length).value;
    }
    return sum;
  }
};

/// One atom a thread, in double precision, with a bond's whole state held across the inner loop.
/// That takes many registers, which is what makes it sensitive to launch bounds.
struct TersoffForce {
  Bonds bonds;
  ScatteredForces scattered;

  KOKKOS_FUNCTION void operator()(int i) const {
    const auto force = scattered.access();
    const int count = bonds.list.count(i);
    Vec3 on_i;
    for (int j_slot = 0; j_slot < count; ++j_slot) {
      const Bond j = bonds.at(i, j_slot);
      const Parameters& pair = bonds.entry(i, j, j);
      if (j.length >= pair.R + pair.D) continue;
      const BondEnergy energy = bond_energy(pair, j.length, bonds.zeta(i, j_slot, j));
      Vec3 on_j = -energy.by_length * j.unit;

      for (int k_slot = 0; k_slot < count; ++k_slot) {
        if (k_slot == j_slot) continue;
        const Bond k = bonds.at(i, k_slot);
        const Parameters& p = bonds.entry(i, j, k);
        if (k.length >= p.R + p.D) continue;
        const double cosine = dot(j.unit, k.unit);
        const Term cut = taper(p, k.length);
        const Term angle = angular(p, cosine);
        const Term weight = length_weight(p, j.length - k.length);

        // Minus the energy's derivatives by r_ij, r_ik and cos(theta), through zeta.
        const double stretch_j = -energy.by_zeta * cut.value * angle.value * weight.slope;
        const double stretch_k =
            -energy.by_zeta * cut.slope * angle.value * weight.value - stretch_j;
        const double bend = -energy.by_zeta * cut.value * angle.slope * weight.value;

        on_j = on_j + stretch_j * j.unit + (bend / j.length) * (k.unit - cosine * j.unit);
        const Vec3 on_k = stretch_k * k.unit + (bend / k.length) * (j.unit - cosine * k.unit);
        add(force, k.atom, on_k);
        on_i = on_i - on_k;
      }
      add(force, j.atom, on_j);
      on_i = on_i - on_j;
    }
    add(force, i, on_i);
  }
};

struct TersoffEnergy {
  Bonds bonds;

  KOKKOS_FUNCTION void operator()(int i, double& energy) const {
    for (int slot = 0; slot < bonds.list.count(i); ++slot) {
      const Bond j = bonds.at(i, slot);
      const Parameters& pair = bonds.entry(i, j, j);
      if (j.length >= pair.R + pair.D) continue;
      energy += bond_energy(pair, j.length, bonds.zeta(i, slot, j)).value;
    }
  }
};

}  // namespace

Force::Force(const Potential& potential, const LaunchConfig& config, Method method)
    : potential_(potential),
      config_(config),
      method_(method),
      entries_(to_device("tersoff::parameters", potential.entries)) {}

Attributes Force::describe(const LaunchConfig& config) {
  return describe_launch<TersoffForce>("tersoff::TersoffForce", config);
}

void Force::compute(const Atoms& atoms, const NeighborList& neighbors) {
  if (scatter_target_.data() != atoms.force.data()) {
    scatter_target_ = atoms.force;
    scattered_ = ScatteredForces(scatter_target_);
  }
  Kokkos::deep_copy(atoms.force, 0.0);
  scattered_.reset_except(atoms.force);
  if (method_ == Method::batches) {
    batches_energy_ = add_forces_in_batches(atoms, neighbors, potential_, scattered_);
  } else {
    const double cutoff = potential_.cutoff();
    bonded_.make_room(atoms.owned, neighbors.index.extent_int(1));
    Kokkos::parallel_for("tersoff::force::trim", Range(0, atoms.owned),
                         Trim{atoms.position, neighbors, cutoff * cutoff, bonded_});
    launch("tersoff::force", config_, atoms.owned,
           TersoffForce{{atoms.position, atoms.type, bonded_, entries_, potential_.types()},
                        scattered_});
  }
  Kokkos::Experimental::contribute(scatter_target_, scattered_);
}

double Force::energy(const Atoms& atoms) const {
  if (method_ == Method::batches) return batches_energy_;
  double sum = 0;
  Kokkos::parallel_reduce(
      "tersoff::energy", Range(0, atoms.owned),
      TersoffEnergy{{atoms.position, atoms.type, bonded_, entries_, potential_.types()}}, sum);
  return sum;
}

}  // namespace lockstep::kernels::tersoff
