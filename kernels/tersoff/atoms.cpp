#include "tersoff/atoms.hpp"

namespace lockstep::kernels::tersoff {
namespace {

struct Select {
  Vectors position;
  Slab slab;
  Indices selected;

  KOKKOS_FUNCTION void operator()(int i, int& count, bool last_pass) const {
    const double along = position(i, slab.axis);
    if (along >= slab.low && along < slab.high) {
      if (last_pass) selected(count) = i;
      ++count;
    }
  }
};

struct Scatter {
  Kokkos::View<Atom*> records;
  Atoms atoms;

  KOKKOS_FUNCTION void operator()(int i) const {
    atoms.id(i) = records(i).id;
    atoms.type(i) = records(i).type;
    store(atoms.position, i, records(i).position);
    store(atoms.velocity, i, records(i).velocity);
  }
};

struct Gather {
  Atoms atoms;
  Kokkos::View<Atom*> records;

  KOKKOS_FUNCTION void operator()(int i) const {
    records(i) = {atoms.id(i), atoms.type(i), load(atoms.position, i), load(atoms.velocity, i),
                  load(atoms.force, i)};
  }
};

}  // namespace

void Atoms::grow(int count) {
  if (count <= position.extent_int(0)) return;
  const int capacity = count + count / 8;
  Kokkos::resize(position, capacity);
  Kokkos::resize(velocity, capacity);
  Kokkos::resize(force, capacity);
  Kokkos::resize(id, capacity);
  Kokkos::resize(type, capacity);
}

void Atoms::assign(const std::vector<Atom>& owned_atoms) {
  owned = total = static_cast<int>(owned_atoms.size());
  grow(owned);
  Kokkos::parallel_for("tersoff::assign", Range(0, owned),
                       Scatter{to_device("tersoff::records", owned_atoms), *this});
}

std::vector<Atom> Atoms::owned_to_host() const {
  const Kokkos::View<Atom*> records("tersoff::records", owned);
  Kokkos::parallel_for("tersoff::gather", Range(0, owned), Gather{*this, records});
  const auto host = to_host(records);
  return {host.data(), host.data() + owned};
}

int select(const Atoms& atoms, const Slab& slab, Indices& selected) {
  reserve(selected, slab.end - slab.begin);
  int count = 0;
  Kokkos::parallel_scan("tersoff::select", Range(slab.begin, slab.end),
                        Select{atoms.position, slab, selected}, count);
  return count;
}

}  // namespace lockstep::kernels::tersoff
