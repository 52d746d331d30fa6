#include "tersoff/atoms.hpp"

#include <algorithm>
#include <iterator>

namespace lockstep::kernels::tersoff {
namespace {

struct Select {
  Vectors position;
  Slab slab;
  Indices selected;

  KOKKOS_FUNCTION void operator()(int i, int& count, bool last_pass) const {
    const double along = position(i, slab.axis);
    if ((along >= slab.low && along < slab.high) != slab.inverted) {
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
  int first;
  Kokkos::View<Atom*> records;

  KOKKOS_FUNCTION void operator()(int row) const {
    const int i = first + row;
    records(row) = {atoms.id(i), atoms.type(i), load(atoms.position, i), load(atoms.velocity, i),
                    load(atoms.force, i)};
  }
};

/// Copies no more than the rows in use, so that a host spends no memory on the others.
template <class View>
void enlarge(View& view, int capacity, int rows_in_use) {
  using Flat = Kokkos::View<typename View::value_type*>;
  const View old = view;
  const std::size_t kept = std::min(rows_in_use, old.extent_int(0)) * old.extent(1);
  replace(view, capacity);
  Kokkos::deep_copy(Flat(view.data(), kept), Flat(old.data(), kept));
}

}  // namespace

void Atoms::grow(int count) {
  if (count <= position.extent_int(0)) return;
  const int capacity = count + count / 16;
  enlarge(position, capacity, std::max(owned, total));  // Migration raises only `owned`.
  enlarge(type, capacity, std::max(owned, total));
  enlarge(velocity, capacity, owned);
  enlarge(id, capacity, owned);
  replace(force, capacity);
}

void Atoms::assign(const std::vector<Atom>& owned_atoms) {
  owned = total = static_cast<int>(owned_atoms.size());
  grow(owned);
  Kokkos::parallel_for("tersoff::assign", Range(0, owned),
                       Scatter{to_device("tersoff::records", owned_atoms), *this});
}

std::vector<Atom> Atoms::owned_where(const std::function<bool(const Atom&)>& is_wanted) const {
  constexpr int piece = 8192;  // A copy of all at once would set the peak of memory.
  const Kokkos::View<Atom*> records("tersoff::records", piece);
  std::vector<Atom> wanted;
  for (int first = 0; first < owned; first += piece) {
    const int count = std::min(piece, owned - first);
    Kokkos::parallel_for("tersoff::gather", Range(0, count), Gather{*this, first, records});
    const auto host = to_host(records);
    std::copy_if(host.data(), host.data() + count, std::back_inserter(wanted), is_wanted);
  }
  return wanted;
}

int select(const Atoms& atoms, const Slab& slab, Indices& selected) {
  reserve(selected, slab.end - slab.begin);
  int count = 0;
  Kokkos::parallel_scan("tersoff::select", Range(slab.begin, slab.end),
                        Select{atoms.position, slab, selected}, count);
  return count;
}

}  // namespace lockstep::kernels::tersoff
