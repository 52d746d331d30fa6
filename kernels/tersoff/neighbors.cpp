#include "tersoff/neighbors.hpp"

#include <algorithm>

namespace lockstep::kernels::tersoff {
namespace {

struct CountBins {
  Vectors position;
  Bins bins;
  Indices count;

  KOKKOS_FUNCTION void operator()(int i) const {
    Kokkos::atomic_add(&count(bins.index(load(position, i))), 1);
  }
};

struct OffsetBins {
  Indices count;
  Indices start;

  KOKKOS_FUNCTION void operator()(int bin, int& offset, bool last_pass) const {
    offset += count(bin);
    if (last_pass) start(bin + 1) = offset;
  }
};

/// Counts each bin down to zero, which also readies `count` for the next rebuild.
struct FillBins {
  Vectors position;
  Bins bins;
  Indices count;
  Indices start;
  Indices binned;

  KOKKOS_FUNCTION void operator()(int i) const {
    const int bin = bins.index(load(position, i));
    binned(start(bin + 1) - Kokkos::atomic_fetch_add(&count(bin), -1)) = i;
  }
};

struct FindNeighbors {
  Vectors position;
  Bins bins;
  Indices start;
  Indices binned;
  double radius_squared;
  NeighborList list;
  Vectors position_at_build;

  KOKKOS_FUNCTION void operator()(int i, int& longest) const {
    const Vec3 here = load(position, i);
    const int x = bins.along(here, 0);
    const int y = bins.along(here, 1);
    const int z = bins.along(here, 2);
    int found = 0;
    for (int column = 0; column < 9; ++column) {
      const int middle = bins.index(x + column / 3 - 1, y + column % 3 - 1, z);
      const int end = start(middle + 2);  // Three bins along z are one stretch of memory.
      for (int slot = start(middle - 1); slot < end; ++slot) {
        const int j = binned(slot);
        const Vec3 apart = load(position, j) - here;
        if (j == i || dot(apart, apart) >= radius_squared) continue;
        if (found < list.index.extent_int(1)) list.index(i, found) = j;
        ++found;
      }
    }
    list.count(i) = found;
    store(position_at_build, i, here);
    longest = found > longest ? found : longest;  // A GPU has no std::max.
  }
};

struct CountStrays {
  Vectors position;
  Vectors position_at_build;
  double limit_squared;

  KOKKOS_FUNCTION void operator()(int i, int& strays) const {
    const Vec3 moved = load(position, i) - load(position_at_build, i);
    if (dot(moved, moved) > limit_squared) ++strays;
  }
};

Bins bins_for(const Domain& domain, double radius) {
  Bins bins;
  for (int axis = 0; axis < 3; ++axis) {
    const double extent = domain.width(axis) + 2 * radius;
    bins.origin[axis] = domain.face(axis, -1) - radius;
    bins.count[axis] = static_cast<int>(extent / radius);
    bins.inverse_width[axis] = bins.count[axis] / extent;
  }
  return bins;
}

}  // namespace

void NeighborList::make_room(int atoms, int width) {
  reserve(count, atoms);
  if (index.extent_int(0) < atoms || index.extent_int(1) < width) {
    replace(index, count.extent(0), std::max(width, index.extent_int(1)));
  }
}

Neighbors::Neighbors(const Domain& domain, double cutoff, double skin)
    : radius_(cutoff + skin),
      skin_(skin),
      bins_(bins_for(domain, radius_)),
      bin_count_("tersoff::bin_count", bins_.total()),
      bin_start_("tersoff::bin_start", bins_.total() + 1) {}

void Neighbors::rebuild(const Atoms& atoms) {
  constexpr int spare_entries = 2;
  sort_into_bins(atoms);
  reserve(position_at_build_, atoms.owned);
  for (int width = 0;;) {  // Again, with wider lists, if one overflowed.
    list_.make_room(atoms.owned, width);
    int longest = 0;
    Kokkos::parallel_reduce("tersoff::neighbors::find", Range(0, atoms.owned),
                            FindNeighbors{atoms.position, bins_, bin_start_, binned_,
                                          radius_ * radius_, list_, position_at_build_},
                            Kokkos::Max<int>(longest));
    if (longest <= list_.index.extent_int(1)) return;
    width = longest + spare_entries;
  }
}

bool Neighbors::outdated(const Atoms& atoms) const {
  int strays = 0;
  Kokkos::parallel_reduce("tersoff::neighbors::check", Range(0, atoms.owned),
                          CountStrays{atoms.position, position_at_build_, skin_ * skin_ / 4},
                          strays);
  return world::sum(strays) > 0;
}

void Neighbors::sort_into_bins(const Atoms& atoms) {
  reserve(binned_, atoms.total);
  Kokkos::parallel_for("tersoff::neighbors::count_bins", Range(0, atoms.total),
                       CountBins{atoms.position, bins_, bin_count_});
  Kokkos::parallel_scan("tersoff::neighbors::offset_bins", Range(0, bins_.total()),
                        OffsetBins{bin_count_, bin_start_});
  Kokkos::parallel_for("tersoff::neighbors::fill_bins", Range(0, atoms.total),
                       FillBins{atoms.position, bins_, bin_count_, bin_start_, binned_});
}

}  // namespace lockstep::kernels::tersoff
