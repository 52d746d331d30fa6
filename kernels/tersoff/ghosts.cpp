#include "tersoff/ghosts.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::kernels::tersoff {
namespace {

constexpr int vector_width = 3;
constexpr int typed_width = 4;  // A new ghost brings its type along.

struct PackPositions {
  Vectors position;
  Indices type;
  Indices sent;
  Vec3 shift;
  Rows rows;

  KOKKOS_FUNCTION void operator()(int row) const {
    store(rows, row, load(position, sent(row)) + shift);
    if (rows.width == typed_width) rows(row, 3) = type(sent(row));
  }
};

struct UnpackPositions {
  Rows rows;
  int first_ghost;
  Vectors position;
  Indices type;

  KOKKOS_FUNCTION void operator()(int row) const {
    store(position, first_ghost + row, load(rows, row));
    if (rows.width == typed_width) type(first_ghost + row) = static_cast<int>(rows(row, 3));
  }
};

struct PackForces {
  Vectors force;
  int first_ghost;
  Rows rows;

  KOKKOS_FUNCTION void operator()(int row) const {
    store(rows, row, load(force, first_ghost + row));
  }
};

/// A swap sends no atom twice, so this needs no atomics.
struct AddForces {
  Rows rows;
  Indices sent;
  Vectors force;

  KOKKOS_FUNCTION void operator()(int row) const { add(force, sent(row), load(rows, row)); }
};

}  // namespace

Ghosts::Ghosts(const Domain& domain, double reach) {
  for (int axis = 0; axis < 3; ++axis) {
    const int hops = static_cast<int>(std::ceil(reach / domain.width(axis)));
    for (const int sign : {-1, 1}) {
      for (int hop = 0; hop < hops; ++hop) {
        swaps_.push_back({axis, sign, hop, domain.route(axis, sign), domain.wrap(axis, sign),
                          domain.face(axis, sign) - sign * reach});
      }
    }
  }
}

void Ghosts::rebuild(Atoms& atoms) {
  atoms.total = atoms.owned;
  Slab present{0, 0, -1};  // The atoms that were here before this axis's swaps.
  Slab last_arrivals = present;
  for (Swap& swap : swaps_) {
    if (swap.axis != present.axis) present = {0, atoms.total, swap.axis};
    const Slab& candidates = swap.hop == 0 ? present : last_arrivals;
    swap.sent_count = select(atoms, candidates.beyond(swap.plane, swap.sign), swap.sent);
    swap.ghost_count = world::exchange_count(swap.route, swap.sent_count);
    swap.first_ghost = atoms.total;
    atoms.total += swap.ghost_count;
    atoms.grow(atoms.total);

    const int longest = std::max(swap.sent_count, swap.ghost_count) * typed_width;
    reserve(send_, longest);
    reserve(receive_, longest);
    send(atoms, swap, typed_width);
    last_arrivals = {swap.first_ghost, atoms.total, swap.axis};
  }
}

void Ghosts::send_positions(const Atoms& atoms) const {
  for (const Swap& swap : swaps_) send(atoms, swap, vector_width);
}

void Ghosts::return_forces(const Atoms& atoms) const {
  for (auto swap = swaps_.rbegin(); swap != swaps_.rend(); ++swap) {
    Kokkos::parallel_for("tersoff::ghosts::pack_forces", Range(0, swap->ghost_count),
                         PackForces{atoms.force, swap->first_ghost, {send_, vector_width}});
    buffer_exchange_.shift(swap->route.reversed(), send_, swap->ghost_count * vector_width,
                           receive_, swap->sent_count * vector_width);
    Kokkos::parallel_for("tersoff::ghosts::add_forces", Range(0, swap->sent_count),
                         AddForces{{receive_, vector_width}, swap->sent, atoms.force});
  }
}

void Ghosts::send(const Atoms& atoms, const Swap& swap, int width) const {
  Kokkos::parallel_for(
      "tersoff::ghosts::pack_positions", Range(0, swap.sent_count),
      PackPositions{atoms.position, atoms.type, swap.sent, swap.shift, {send_, width}});
  buffer_exchange_.shift(swap.route, send_, swap.sent_count * width, receive_,
                         swap.ghost_count * width);
  Kokkos::parallel_for(
      "tersoff::ghosts::unpack_positions", Range(0, swap.ghost_count),
      UnpackPositions{{receive_, width}, swap.first_ghost, atoms.position, atoms.type});
}

}  // namespace lockstep::kernels::tersoff
