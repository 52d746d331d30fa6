#pragma once

#include <vector>

#include "tersoff/force.hpp"
#include "tersoff/ghosts.hpp"
#include "tersoff/migration.hpp"
#include "tersoff/thermal_start.hpp"

namespace lockstep::kernels::tersoff {

struct Energy {
  double potential = 0;  ///< eV, over all ranks.
  double kinetic = 0;

  double total() const { return potential + kinetic; }
};

/// Constant-energy molecular dynamics by velocity Verlet. All calls are collective.
class Simulation {
 public:
  static constexpr double timestep = 0.001;  ///< ps
  static constexpr double skin = 1.0;        ///< Angstrom

  /// A crystal can go hundreds of steps within its skin. Rebuilding at least this often puts a
  /// rebuild into every short stretch that is timed.
  static constexpr int longest_list_life = 20;

  enum class Step { plain, rebuild };

  Simulation(const Potential& potential, const Domain& domain, const LaunchConfig& config,
             Force::Method method = Force::fastest);

  /// Starts from these atoms, which lie in or next to this rank's brick.
  void start(const std::vector<Atom>& owned_atoms);
  void start(const ThermalStart& thermal);

  Step step();

  Energy energy() const;
  const Atoms& atoms() const { return atoms_; }
  PhaseClock& phases() { return phases_; }

 private:
  void rebuild_lists();
  void compute_forces();

  Domain domain_;
  Doubles masses_;
  Atoms atoms_;
  Migration migration_;
  Ghosts ghosts_;
  Neighbors neighbors_;
  Force force_;
  int list_age_ = 0;
  PhaseClock phases_;
};

}  // namespace lockstep::kernels::tersoff
