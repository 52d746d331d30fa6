#pragma once

#include "common/launch.hpp"
#include "tersoff/neighbors.hpp"
#include "tersoff/potential.hpp"

// After common/kokkos.hpp, which must be the first to include Kokkos.
#include <Kokkos_ScatterView.hpp>

namespace lockstep::kernels::tersoff {

/// Atomic on a GPU, one copy a thread under OpenMP, plain on one thread.
using ScatteredForces = Kokkos::Experimental::ScatterView<double* [3], Kokkos::LayoutRight>;

/// The Tersoff interaction of a rank's owned atoms with their neighbours.
class Force {
 public:
  /// Batches need a host. The GPU's method runs anywhere, so it can be tested without one.
  enum class Method { atom_a_thread, batches };
  static constexpr Method fastest = device_is_host ? Method::batches : Method::atom_a_thread;

  Force(const Potential& potential, const LaunchConfig& config, Method method = fastest);

  /// See kernels::describe_launch.
  static Attributes describe(const LaunchConfig& config);

  /// Overwrites atoms.force, the ghosts' rows included.
  void compute(const Atoms& atoms, const NeighborList& neighbors);

  /// This rank's share of the potential energy, at the positions of the last `compute`.
  double energy(const Atoms& atoms) const;

 private:
  Potential potential_;
  LaunchConfig config_;
  Method method_;
  double batches_energy_ = 0;
  Kokkos::View<Parameters*> entries_;
  NeighborList bonded_;
  Vectors scatter_target_;
  ScatteredForces scattered_;
};

}  // namespace lockstep::kernels::tersoff
