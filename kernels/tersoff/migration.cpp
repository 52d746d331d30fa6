#include "tersoff/migration.hpp"

namespace lockstep::kernels::tersoff {
namespace {

constexpr int record_width = 8;  // Position, velocity, id, type.

struct PackMigrants {
  Atoms atoms;
  Indices selected;
  Vec3 shift;
  Rows rows;

  KOKKOS_FUNCTION void operator()(int row) const {
    const int i = selected(row);
    store(rows, row, load(atoms.position, i) + shift);
    for (int axis = 0; axis < 3; ++axis) rows(row, 3 + axis) = atoms.velocity(i, axis);
    rows(row, 6) = atoms.id(i);
    rows(row, 7) = atoms.type(i);
  }
};

struct AppendMigrants {
  Rows rows;
  Atoms atoms;

  KOKKOS_FUNCTION void operator()(int row) const {
    const int i = atoms.owned + row;
    store(atoms.position, i, load(rows, row));
    for (int axis = 0; axis < 3; ++axis) atoms.velocity(i, axis) = rows(row, 3 + axis);
    atoms.id(i) = static_cast<int>(rows(row, 6));
    atoms.type(i) = static_cast<int>(rows(row, 7));
  }
};

struct FillGaps {
  Atoms atoms;
  Indices gaps;
  Indices fillers;

  KOKKOS_FUNCTION void operator()(int row) const {
    const int to = gaps(row);
    const int from = fillers(row);
    store(atoms.position, to, load(atoms.position, from));
    store(atoms.velocity, to, load(atoms.velocity, from));
    atoms.id(to) = atoms.id(from);
    atoms.type(to) = atoms.type(from);
  }
};

void append(Atoms& atoms, const Doubles& buffer, int count) {
  atoms.grow(atoms.owned + count);
  Kokkos::parallel_for("tersoff::migrate::unpack", Range(0, count),
                       AppendMigrants{{buffer, record_width}, atoms});
  atoms.owned += count;
}

}  // namespace

void Migration::run(Atoms& atoms, const Domain& domain) {
  constexpr std::array<int, 2> signs = {-1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const Slab all{0, atoms.owned, axis};
    std::array<int, 2> leaving{};
    for (int way = 0; way < 2; ++way) {
      const int sign = signs[way];
      leaving[way] = pack(atoms, all.beyond(domain.face(axis, sign), sign), domain.wrap(axis, sign),
                          leaving_[way]);
    }
    keep_only(atoms, {0, atoms.owned, axis, domain.face(axis, -1), domain.face(axis, 1)});
    for (int way = 0; way < 2; ++way) {
      const world::Route route = domain.route(axis, signs[way]);
      const int arriving = world::exchange_count(route, leaving[way]);
      reserve(arriving_, arriving * record_width);
      buffer_exchange_.shift(route, leaving_[way], leaving[way] * record_width, arriving_,
                             arriving * record_width);
      append(atoms, arriving_, arriving);
    }
  }
  atoms.total = atoms.owned;
}

int Migration::pack(const Atoms& atoms, const Slab& slab, const Vec3& shift, Doubles& buffer) {
  const int count = select(atoms, slab, selected_);
  reserve(buffer, count * record_width);
  Kokkos::parallel_for("tersoff::migrate::pack", Range(0, count),
                       PackMigrants{atoms, selected_, shift, {buffer, record_width}});
  return count;
}

/// The last atoms that stay take the places of those that go, so that few have to move.
void Migration::keep_only(Atoms& atoms, Slab inside) {
  Slab outside = inside;
  outside.inverted = true;
  atoms.owned -= select(atoms, outside, selected_);
  inside.begin = atoms.owned;
  const int moving = select(atoms, inside, fillers_);
  Kokkos::parallel_for("tersoff::migrate::fill_gaps", Range(0, moving),
                       FillGaps{atoms, selected_, fillers_});
}

}  // namespace lockstep::kernels::tersoff
