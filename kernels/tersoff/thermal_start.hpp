#pragma once

#include "tersoff/crystal.hpp"
#include "tersoff/domain.hpp"

namespace lockstep::kernels::tersoff {

/// This rank's atoms on their sites, with velocities drawn for a temperature. An atom's state
/// depends on its id alone. So every rank count starts alike, and a replay needs no stored copy.
class ThermalStart {
 public:
  ThermalStart(const Crystal& crystal, const Domain& domain, double kelvin);

  /// Replaces all of `atoms`.
  void place(Atoms& atoms) const;

 private:
  Lattice lattice_;
  Indices ids_;
  Doubles speed_limits_;  ///< By type.
};

}  // namespace lockstep::kernels::tersoff
