#include "tersoff/simulation.hpp"

#include "tersoff/crystal.hpp"

namespace lockstep::kernels::tersoff {
namespace {

/// Half a step of the velocities, then `drift` picoseconds of the positions.
struct Integrate {
  Atoms atoms;
  Doubles masses;
  double drift;

  KOKKOS_FUNCTION void operator()(int i) const {
    const double kick = 0.5 * Simulation::timestep / kinetic_energy_unit / masses(atoms.type(i));
    add(atoms.velocity, i, kick * load(atoms.force, i));
    if (drift > 0) add(atoms.position, i, drift * load(atoms.velocity, i));
  }
};

struct KineticEnergy {
  Atoms atoms;
  Doubles masses;

  KOKKOS_FUNCTION void operator()(int i, double& energy) const {
    const Vec3 velocity = load(atoms.velocity, i);
    energy += 0.5 * kinetic_energy_unit * masses(atoms.type(i)) * dot(velocity, velocity);
  }
};

}  // namespace

Simulation::Simulation(const Potential& potential, const Domain& domain, const LaunchConfig& config,
                       Force::Method method)
    : domain_(domain),
      masses_(to_device("tersoff::masses", masses_of(potential))),
      ghosts_(domain, potential.cutoff() + skin),
      neighbors_(domain, potential.cutoff(), skin),
      force_(potential, config, method) {
  if (domain.width(0) < skin) {  // An atom could cross a whole brick between two migrations.
    throw Skip(std::to_string(world::size()) + " ranks cut this box into slices under 1 Angstrom");
  }
}

void Simulation::start(const std::vector<Atom>& owned_atoms) {
  atoms_.assign(owned_atoms);
  rebuild_lists();
  compute_forces();
}

void Simulation::start(const ThermalStart& thermal) {
  thermal.place(atoms_);
  rebuild_lists();
  compute_forces();
}

Simulation::Step Simulation::step() {
  Kokkos::parallel_for("tersoff::integrate::begin", Range(0, atoms_.owned),
                       Integrate{atoms_, masses_, timestep});
  lap(phases_, "integration");

  const bool rebuild = ++list_age_ == longest_list_life || neighbors_.outdated(atoms_);
  lap(phases_, "neighbor");
  if (rebuild) {
    rebuild_lists();
  } else {
    ghosts_.send_positions(atoms_);
    lap(phases_, "communication");
  }
  compute_forces();

  Kokkos::parallel_for("tersoff::integrate::end", Range(0, atoms_.owned),
                       Integrate{atoms_, masses_, 0});
  lap(phases_, "integration");
  return rebuild ? Step::rebuild : Step::plain;
}

Energy Simulation::energy() const {
  double kinetic = 0;
  Kokkos::parallel_reduce("tersoff::kinetic_energy", Range(0, atoms_.owned),
                          KineticEnergy{atoms_, masses_}, kinetic);
  return {world::sum(force_.energy(atoms_)), world::sum(kinetic)};
}

void Simulation::rebuild_lists() {
  migration_.run(atoms_, domain_);
  ghosts_.rebuild(atoms_);
  lap(phases_, "communication");
  neighbors_.rebuild(atoms_);
  lap(phases_, "neighbor");
  list_age_ = 0;
}

void Simulation::compute_forces() {
  force_.compute(atoms_, neighbors_.list());
  lap(phases_, "force");
  ghosts_.return_forces(atoms_);
  lap(phases_, "communication");
}

}  // namespace lockstep::kernels::tersoff
