#pragma once

#include <vector>

#include "common/buffer_exchange.hpp"
#include "tersoff/atoms.hpp"
#include "tersoff/domain.hpp"

namespace lockstep::kernels::tersoff {

/// Keeps copies of all atoms within `reach` of the brick, through buffers in device memory.
///
/// Swaps go along x, then y, then z, each passing on the ghosts of the earlier ones, so six
/// messages reach all 26 neighbours (S. Plimpton, J. Comput. Phys. 117, 1 (1995)). A brick thinner
/// than `reach` takes more hops.
class Ghosts {
 public:
  Ghosts(const Domain& domain, double reach);

  /// Chooses the atoms to send, and appends the ghosts that arrive.
  void rebuild(Atoms& atoms);

  void send_positions(const Atoms& atoms) const;

  /// Adds the forces on ghosts to their owners'.
  void return_forces(const Atoms& atoms) const;

 private:
  struct Swap {
    int axis;
    int sign;
    int hop;
    world::Route route;
    Vec3 shift;
    double plane;  ///< What lies beyond it is sent.
    Indices sent{"tersoff::sent_atoms", 0};
    int sent_count = 0;
    int first_ghost = 0;
    int ghost_count = 0;
  };

  void send(const Atoms& atoms, const Swap& swap, int width) const;

  std::vector<Swap> swaps_;
  BufferExchange buffer_exchange_;
  Doubles send_{"tersoff::send", 0};
  Doubles receive_{"tersoff::receive", 0};
};

}  // namespace lockstep::kernels::tersoff
