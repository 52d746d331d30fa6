#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "tersoff/force.hpp"
#include "tersoff/simulation.hpp"

/// Slowdowns for test builds. Each repeats real work on a share of the atoms, throws the result
/// away, and books its time to the phase "planted", so that its true size can be read off.
namespace lockstep::kernels::tersoff::planted {

inline double setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : std::strtod(value, nullptr);
}

/// Calls `work` on `share` of the owned atoms; more than once if that is over 1.
template <class Work>
void repeat(double share, const Atoms& atoms, const Work& work) {
  for (auto left = std::lround(share * atoms.owned); left > 0; left -= atoms.owned) {
    Atoms some = atoms;
    some.owned = static_cast<int>(std::min<long>(left, atoms.owned));
    work(some);
  }
}

class Plants {
 public:
  Plants(const Potential& potential, const Domain& domain)
      : force_(potential, {}), neighbors_(domain, potential.cutoff(), Simulation::skin) {}

  void after_forces(const Atoms& atoms, const NeighborList& list, PhaseClock& phases) {
    // On a GPU, even one more atom costs a launch. So the smallest slowdowns are seconds of
    // waiting.
    static const std::chrono::duration<double> wait(setting("PLANT_WAIT"));
    if (wait.count() > 0) {
      Kokkos::fence();
      const auto start = std::chrono::steady_clock::now();
      while (std::chrono::steady_clock::now() - start < wait) continue;
    }
    static const double share = setting("PLANT_FORCE");
    if (share == 0) return;
    reserve(scratch_, atoms.total);
    repeat(share, atoms, [&](Atoms some) {
      some.force = scratch_;
      force_.compute(some, list);
    });
    lap(phases, "planted");
  }

  void after_rebuild(const Atoms& atoms, PhaseClock& phases) {
    static const double share = setting("PLANT_REBUILD");
    if (share == 0) return;
    repeat(share, atoms, [&](const Atoms& some) { neighbors_.rebuild(some); });
    lap(phases, "planted");
  }

 private:
  Force force_;
  Vectors scratch_{"planted::force", 0};
  Neighbors neighbors_;
};

/// Those of the latest Simulation. They go before Kokkos does.
inline std::optional<Plants>& plants() {
  static std::optional<Plants> instance = [] {
    Kokkos::push_finalize_hook([] { plants().reset(); });
    return std::nullopt;
  }();
  return instance;
}

/// A fault that saves time: the forces on ghosts never reach their owners.
inline bool drops_ghost_forces() {
  static const bool drops = setting("PLANT_WRONG_ANSWER") != 0;
  return drops;
}

}  // namespace lockstep::kernels::tersoff::planted
