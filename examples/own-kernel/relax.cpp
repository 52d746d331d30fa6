#include <Kokkos_Core.hpp>
#include <lockstep/measure.hpp>
#include <lockstep/mpi.hpp>

namespace {

constexpr int cells = 1 << 16;
constexpr int sweeps = 1;

template <unsigned Threads, unsigned Blocks>
void relax(benchmark::State& state) {
  const Kokkos::View<double*> u("u", cells);
  const Kokkos::RangePolicy<Kokkos::LaunchBounds<Threads, Blocks>> policy(0, cells);
  const auto update = KOKKOS_LAMBDA(int i, double& sum) {
    sum += u(i) = 1 / (1 + u(i));
  };
  lockstep::measure(state, [&] {
    double total = 0;
    for (int i = 0; i < sweeps; ++i) Kokkos::parallel_reduce("relax", policy, update, total);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  });
}

bool add_cases() {
  lockstep::add_case("relax/bounds:256x2", relax<256, 2>);
  lockstep::add_case("relax/bounds:1024x1", relax<1024, 1>);
  return true;
}

[[maybe_unused]] const bool added = add_cases();

}  // namespace
