#pragma once

#include "tersoff/atoms.hpp"
#include "tersoff/domain.hpp"

namespace lockstep::kernels::tersoff {

/// For each owned atom, all the others within some distance, ghosts included.
struct NeighborList {
  Indices count{"tersoff::neighbor_count", 0};
  Kokkos::View<int**> index{"tersoff::neighbors", 0, 0};

  /// Makes room for `atoms` lists of `width` entries. The content is lost if it has to grow.
  void make_room(int atoms, int width);
};

/// Cubes at least as wide as the list's radius, so that neighbours lie in the 27 around an atom's.
struct Bins {
  Vec3 origin;
  Vec3 inverse_width;
  Kokkos::Array<int, 3> count{};

  KOKKOS_FUNCTION int along(const Vec3& position, int axis) const {
    const int bin = static_cast<int>((position[axis] - origin[axis]) * inverse_width[axis]);
    return bin < 0 ? 0 : (bin >= count[axis] ? count[axis] - 1 : bin);
  }

  /// A layer of empty bins lies all round, so that every atom has its 27.
  KOKKOS_FUNCTION int index(int x, int y, int z) const {
    return ((x + 1) * (count[1] + 2) + y + 1) * (count[2] + 2) + z + 1;
  }
  KOKKOS_FUNCTION int index(const Vec3& position) const {
    return index(along(position, 0), along(position, 1), along(position, 2));
  }
  int total() const { return (count[0] + 2) * (count[1] + 2) * (count[2] + 2); }
};

/// Verlet lists out to the cutoff plus a skin. They hold until some atom has moved half the skin.
class Neighbors {
 public:
  Neighbors(const Domain& domain, double cutoff, double skin);

  void rebuild(const Atoms& atoms);

  /// The same answer on all ranks.
  bool outdated(const Atoms& atoms) const;

  const NeighborList& list() const { return list_; }

 private:
  void sort_into_bins(const Atoms& atoms);

  double radius_;
  double skin_;
  Bins bins_;
  Indices bin_count_;
  Indices bin_start_;
  Indices binned_{"tersoff::binned", 0};
  Vectors position_at_build_{"tersoff::position_at_build", 0};
  NeighborList list_;
};

}  // namespace lockstep::kernels::tersoff
