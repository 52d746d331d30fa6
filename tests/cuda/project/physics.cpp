// Kernels in the shapes that real codes give them. They are compiled, never run.

#include <cstdint>  // First: Kokkos 3 relies on it without including it.

#include <Kokkos_Core.hpp>

// NOLINTBEGIN(misc-use-internal-linkage): the names under test are those of a library.
namespace md {

using Values = Kokkos::View<double*>;

template <class View>
struct Pair {
  struct Half {};

  View values;
  Kokkos::Array<double, 5000> table;  // Too large for an argument and for constant memory.

  KOKKOS_FUNCTION void operator()(Half /*tag*/, int i) const { values(i) = table[i]; }
};

void advance(const Values& x) {
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int i) { x(i) += 1; });
  double sum = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Kokkos::LaunchBounds<96, 2>>(0, 1),
      KOKKOS_LAMBDA(int i, double& part) { part += x(i); }, sum);
  using Teams = Kokkos::TeamPolicy<>;
  Kokkos::parallel_for(
      Teams(1, 1), KOKKOS_LAMBDA(const Teams::member_type& team) { x(team.league_rank()) = 0; });
}

void advance(const Values& x, int steps) {
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int i) { x(i) += steps; });
}

}  // namespace md
// NOLINTEND(misc-use-internal-linkage)

extern "C" void physics() {
  using Pair = md::Pair<md::Values>;
  Kokkos::parallel_for(Kokkos::RangePolicy<Pair::Half>(0, 1), Pair());
}
