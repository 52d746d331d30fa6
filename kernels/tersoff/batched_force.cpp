#include "tersoff/batched_force.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "tersoff/terms.hpp"
#include "tersoff/vector_math.hpp"

namespace lockstep::kernels::tersoff {
namespace {

/// So few that all their terms stay in the first-level cache.
constexpr int atoms_a_batch = 16;

struct Bond {
  int atom;
  int type;
  const Parameters* pair;
  double length;
  double inverse_length;
  Vec3 unit;
  double zeta;
  double by_zeta;  ///< The energy's derivative.
  double stretch;  ///< The force on `atom` is stretch * unit + bend / length.
  Vec3 bend;
};

/// What bond k adds to the zeta of bond j, and its derivatives, all short of the length weight.
struct Angle {
  int j;
  int k;
  double cosine;
  double value;
  double by_length_j;
  double by_length_k;
  double by_cosine;
};

template <class T>
void make_room(std::vector<T>& values, int count) {
  if (values.size() < static_cast<std::size_t>(count)) values.resize(count);
}

/// Works through a few atoms stage by stage. Each term is computed once, and each stage's
/// exponentials and logarithms stand side by side, for vector instructions.
class Batch {
 public:
  void find_bonds(const Atoms& atoms, const NeighborList& neighbors, const Potential& potential,
                  double cutoff, int first_atom) {
    first_atom_ = first_atom;
    atom_count_ = std::min(atoms_a_batch, atoms.owned - first_atom);
    make_room(near_, neighbors.index.extent_int(1));
    make_room(bonds_, atom_count_ * neighbors.index.extent_int(1));
    int count = 0;
    for (int n = 0; n < atom_count_; ++n) {
      const int i = first_atom + n;
      const Vec3 here = load(atoms.position, i);
      const int candidates = neighbors.count(i);
      int near = 0;
      for (int slot = 0; slot < candidates; ++slot) {  // No branch: most lie in the skin.
        const int j = neighbors.index(i, slot);
        const Vec3 apart = load(atoms.position, j) - here;
        near_[near] = j;
        near += dot(apart, apart) < cutoff * cutoff ? 1 : 0;
      }
      for (int slot = 0; slot < near; ++slot) {
        Bond& bond = bonds_[count++];
        bond.atom = near_[slot];
        bond.type = atoms.type(bond.atom);
        bond.pair = &potential.entry(atoms.type(i), bond.type, bond.type);
        const Vec3 apart = load(atoms.position, bond.atom) - here;
        bond.length = norm(apart);
        bond.inverse_length = 1 / bond.length;
        bond.unit = bond.inverse_length * apart;
        bond.zeta = 0;
        bond.bend = {};
      }
      first_bond_[n + 1] = count;
    }
  }

  void sum_zetas() {
    angle_count_ = 0;
    for (int n = 0; n < atom_count_; ++n) find_angles(first_bond_[n], first_bond_[n + 1]);
    exp_in_place(weights_.data(), angle_count_);
    for (int n = 0; n < angle_count_; ++n) {
      bonds_[angles_[n].j].zeta += angles_[n].value * weights_[n];
    }
  }

  /// Starts each bond's force with its two-body part, and returns their energy.
  double weigh_bonds() {
    const int count = first_bond_[atom_count_];
    make_room(columns_, 5 * count);
    double* const log_power = columns_.data();
    double* const order = log_power + count;
    double* const lesser = order + count;
    double* const repulsion = lesser + count;
    double* const attraction = repulsion + count;

    // The steps of bond_order, each for all bonds.
    for (int n = 0; n < count; ++n) {
      const double scaled = bonds_[n].pair->beta * bonds_[n].zeta;
      log_power[n] = scaled <= 0 ? 1 : scaled;
    }
    log_in_place(log_power, count);
    for (int n = 0; n < count; ++n) {
      const Parameters& p = *bonds_[n].pair;
      log_power[n] *= p.n;
      lesser[n] = -std::abs(log_power[n]);
      repulsion[n] = -p.lambda1 * bonds_[n].length;
      attraction[n] = -p.lambda2 * bonds_[n].length;
    }
    exp_in_place(lesser, 3 * count);  // And the two columns after it.
    for (int n = 0; n < count; ++n) order[n] = 1 + lesser[n];
    log_in_place(order, count);
    for (int n = 0; n < count; ++n) {
      order[n] = -0.5 * (order[n] + std::max(log_power[n], 0.0)) / bonds_[n].pair->n;
    }
    exp_in_place(order, count);

    double sum = 0;
    for (int n = 0; n < count; ++n) {
      Bond& bond = bonds_[n];
      const Parameters& p = *bond.pair;
      BondEnergy energy{0, 0, 0};
      if (bond.length < p.R + p.D) {
        const Term b = p.beta * bond.zeta <= 0
                           ? Term{1, 0}
                           : sloped_bond_order(order[n], log_power[n] > 0, lesser[n], bond.zeta);
        energy = bond_energy(p, taper(p, bond.length), b, repulsion[n], attraction[n]);
      }
      sum += energy.value;
      bond.stretch = -energy.by_length;
      bond.by_zeta = energy.by_zeta;
    }
    return sum;
  }

  void add_three_body_forces() {
    for (int n = 0; n < angle_count_; ++n) {
      const Angle& angle = angles_[n];
      Bond& j = bonds_[angle.j];
      Bond& k = bonds_[angle.k];
      const double scale = -j.by_zeta * weights_[n];
      const double bend = scale * angle.by_cosine;
      j.stretch += scale * angle.by_length_j - bend * angle.cosine * j.inverse_length;
      k.stretch += scale * angle.by_length_k - bend * angle.cosine * k.inverse_length;
      j.bend = j.bend + bend * k.unit;
      k.bend = k.bend + bend * j.unit;
    }
  }

  void scatter(const ScatteredForces& scattered) const {
    const auto force = scattered.access();
    for (int n = 0; n < atom_count_; ++n) {
      Vec3 on_i;
      for (int slot = first_bond_[n]; slot < first_bond_[n + 1]; ++slot) {
        const Bond& bond = bonds_[slot];
        const Vec3 on_j = bond.stretch * bond.unit + bond.inverse_length * bond.bend;
        add(force, bond.atom, on_j);
        on_i = on_i - on_j;
      }
      add(force, first_atom_ + n, on_i);
    }
  }

 private:
  /// Between the bonds [begin, end), which are one atom's.
  void find_angles(int begin, int end) {
    make_room(angles_, angle_count_ + (end - begin) * (end - begin));
    make_room(weights_, angle_count_ + (end - begin) * (end - begin));
    int count = angle_count_;
    for (int j_slot = begin; j_slot < end; ++j_slot) {
      const Bond& j = bonds_[j_slot];
      if (j.length >= j.pair->R + j.pair->D) continue;
      const Parameters* const by_type_of_k = j.pair - j.type;
      for (int k_slot = begin; k_slot < end; ++k_slot) {
        const Bond& k = bonds_[k_slot];
        const Parameters& p = by_type_of_k[k.type];
        if (k_slot == j_slot || k.length >= p.R + p.D) continue;
        const double cosine = dot(j.unit, k.unit);
        const Term cut = taper(p, k.length);
        const Term g = angular(p, cosine);
        const Term exponent = length_exponent(p, j.length - k.length);
        const double value = cut.value * g.value;
        const double by_length_j = value * exponent.slope;
        weights_[count] = exponent.value;
        angles_[count++] = {j_slot,
                            k_slot,
                            cosine,
                            value,
                            by_length_j,
                            cut.slope * g.value - by_length_j,
                            cut.value * g.slope};
      }
    }
    angle_count_ = count;
  }

  int first_atom_ = 0;
  int atom_count_ = 0;
  int angle_count_ = 0;
  std::array<int, atoms_a_batch + 1> first_bond_{};
  std::vector<int> near_;
  std::vector<Bond> bonds_;
  std::vector<Angle> angles_;
  std::vector<double> weights_;  ///< Of the angles.
  std::vector<double> columns_;
};

struct BatchedForce {
  const Atoms& atoms;
  const NeighborList& neighbors;
  const Potential& potential;
  double cutoff;
  const ScatteredForces& scattered;

  void operator()(int index, double& energy) const {
    thread_local Batch batch;
    batch.find_bonds(atoms, neighbors, potential, cutoff, index * atoms_a_batch);
    batch.sum_zetas();
    energy += batch.weigh_bonds();
    batch.add_three_body_forces();
    batch.scatter(scattered);
  }
};

}  // namespace

double add_forces_in_batches(const Atoms& atoms, const NeighborList& neighbors,
                             const Potential& potential, const ScatteredForces& scattered) {
  using HostRange = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
  double energy = 0;
  Kokkos::parallel_reduce(
      "tersoff::force", HostRange(0, (atoms.owned + atoms_a_batch - 1) / atoms_a_batch),
      BatchedForce{atoms, neighbors, potential, potential.cutoff(), scattered}, energy);
  return energy;
}

}  // namespace lockstep::kernels::tersoff
