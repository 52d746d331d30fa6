#include "tersoff/verify.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "tersoff/reference.hpp"

namespace lockstep::kernels::tersoff {
namespace {

/// In eV an atom: 2% of the heat at 1000 K. Verlet's own error reaches a third of that for carbon.
constexpr double energy_tolerance = 0.0025;
constexpr double force_tolerance = 1e-5;  // eV/Angstrom
constexpr double farthest_from_site = 4;  // Angstrom

void require(bool holds, const std::string& fault) {
  if (!holds) throw std::runtime_error(fault);
}

/// The first and last atoms sit in corners of the box, where their forces need the ghosts'.
std::array<int, 4> probe_ids(const Crystal& crystal) {
  const int last = crystal.atom_count() - 1;
  return {0, last / 3, last / 2, last};
}

/// The wanted atoms of all ranks, without their velocities.
template <class IsWanted>
std::vector<Atom> gather(const Snapshot& snapshot, const IsWanted& is_wanted) {
  std::vector<double> mine;
  for (const Atom& a : snapshot.atoms) {
    if (!is_wanted(a)) continue;
    mine.insert(mine.end(), {static_cast<double>(a.id), static_cast<double>(a.type), a.position.x,
                             a.position.y, a.position.z, a.force.x, a.force.y, a.force.z});
  }
  const std::vector<double> all = world::gather_to_all(mine);
  std::vector<Atom> atoms;
  for (auto v = all.begin(); v != all.end(); v += 8) {
    atoms.push_back({static_cast<int>(v[0]),
                     static_cast<int>(v[1]),
                     {v[2], v[3], v[4]},
                     {},
                     {v[5], v[6], v[7]}});
  }
  return atoms;
}

Atom find(const Snapshot& snapshot, int id) {
  const std::vector<Atom> found = gather(snapshot, [&](const Atom& atom) { return atom.id == id; });
  require(found.size() == 1, "atom " + std::to_string(id) + " is lost or doubled");
  return found.front();
}

Vec3 nearest_image(Vec3 apart, double box_length) {
  for (int axis = 0; axis < 3; ++axis) {
    apart[axis] -= box_length * std::nearbyint(apart[axis] / box_length);
  }
  return apart;
}

double check_force(const Crystal& crystal, const Snapshot& snapshot, const Atom& probe) {
  const double reach = 2 * crystal.potential.cutoff() + 0.01;
  const auto seen_from_probe = [&](const Atom& atom) {
    return nearest_image(atom.position - probe.position, crystal.box_length());
  };
  std::vector<Atom> cluster = gather(snapshot, [&](const Atom& atom) {
    return atom.id != probe.id && norm(seen_from_probe(atom)) < reach;
  });
  cluster.push_back(probe);
  for (Atom& atom : cluster) atom.position = seen_from_probe(atom);
  const double error =
      norm(probe.force - reference_force(crystal.potential, cluster, cluster.size() - 1));
  require(error <= force_tolerance, "the force on atom " + std::to_string(probe.id) +
                                        " is off by " + std::to_string(error) + " eV/Angstrom");
  return error;
}

}  // namespace

Snapshot take_snapshot(const Simulation& simulation) {
  return {simulation.atoms().owned_where([](const Atom&) { return true; }), simulation.energy()};
}

Snapshot take_excerpt(const Crystal& crystal, const Simulation& simulation) {
  const double reach = 2 * crystal.potential.cutoff() + farthest_from_site;
  std::vector<Vec3> sites;
  for (const int id : probe_ids(crystal)) sites.push_back(crystal.site(id).position);
  const auto is_near_a_probe = [&](const Atom& atom) {
    return std::any_of(sites.begin(), sites.end(), [&](const Vec3& site) {
      return norm(nearest_image(atom.position - site, crystal.box_length())) < reach;
    });
  };
  Snapshot excerpt{simulation.atoms().owned_where(is_near_a_probe), simulation.energy()};
  excerpt.left_out = simulation.atoms().owned - static_cast<int>(excerpt.atoms.size());
  return excerpt;
}

void verify(const Crystal& crystal, const Snapshot& start, const Snapshot& end) {
  const auto count = std::llround(world::sum(static_cast<double>(end.atoms.size()) + end.left_out));
  require(count == crystal.atom_count(),
          std::to_string(crystal.atom_count()) + " atoms became " + std::to_string(count));

  const double drift = end.energy.total() - start.energy.total();
  require(std::abs(drift) <= energy_tolerance * crystal.atom_count(),
          "the total energy changed by " + std::to_string(drift) + " eV");

  for (const int id : probe_ids(crystal)) {
    const Atom probe = find(end, id);
    require(norm(probe.position - find(start, id).position) > 0, "the atoms have not moved");
    check_force(crystal, end, probe);
  }
}

double verify_all_forces(const Crystal& crystal, const Snapshot& snapshot) {
  double worst = 0;
  for (int id = 0; id < crystal.atom_count(); ++id) {
    worst = std::max(worst, check_force(crystal, snapshot, find(snapshot, id)));
  }
  return worst;
}

}  // namespace lockstep::kernels::tersoff
