#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "tersoff/vec3.hpp"

namespace lockstep::kernels::tersoff {

/// An atom on the host.
struct Atom {
  int id = 0;
  int type = 0;
  Vec3 position;
  Vec3 velocity;
  Vec3 force;
};

/// A rank's atoms on the device: those it owns, then ghost copies of those nearby.
struct Atoms {
  Vectors position{"tersoff::position", 0};
  Vectors velocity{"tersoff::velocity", 0};
  Vectors force{"tersoff::force", 0};
  Indices id{"tersoff::id", 0};
  Indices type{"tersoff::type", 0};
  int owned = 0;
  int total = 0;

  /// Makes room for `count` atoms, and keeps the present ones, but not their forces.
  void grow(int count);

  void assign(const std::vector<Atom>& owned_atoms);

  /// Those of the owned atoms that are wanted, copied to the host.
  std::vector<Atom> owned_where(const std::function<bool(const Atom&)>& is_wanted) const;
};

/// The atoms with an index in [begin, end) and a coordinate in [low, high).
struct Slab {
  int begin;
  int end;
  int axis;
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
  bool inverted = false;  ///< Those with any other coordinate instead.

  /// Narrows it to what lies past `plane`, on the lower (sign -1) or upper (+1) side.
  Slab beyond(double plane, int sign) const {
    return sign < 0 ? Slab{begin, end, axis, low, plane} : Slab{begin, end, axis, plane, high};
  }
};

/// Lists a slab's atoms in `selected`, in order, and returns their number.
int select(const Atoms& atoms, const Slab& slab, Indices& selected);

}  // namespace lockstep::kernels::tersoff
