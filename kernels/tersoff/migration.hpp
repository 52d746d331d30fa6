#pragma once

#include <array>

#include "common/buffer_exchange.hpp"
#include "tersoff/atoms.hpp"
#include "tersoff/domain.hpp"

namespace lockstep::kernels::tersoff {

/// Hands atoms that have left the brick to their new owners, one axis after another, and drops the
/// ghosts. An atom may not have crossed a whole brick.
class Migration {
 public:
  void run(Atoms& atoms, const Domain& domain);

 private:
  int pack(const Atoms& atoms, const Slab& slab, const Vec3& shift, Doubles& buffer);
  void keep_only(Atoms& atoms, Slab inside);

  BufferExchange buffer_exchange_;
  Indices selected_{"tersoff::migrants", 0};
  Indices fillers_{"tersoff::fillers", 0};
  std::array<Doubles, 2> leaving_{Doubles("tersoff::leaving_down", 0),
                                  Doubles("tersoff::leaving_up", 0)};
  Doubles arriving_{"tersoff::arriving", 0};
};

}  // namespace lockstep::kernels::tersoff
