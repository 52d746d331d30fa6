// A Kokkos application that knows nothing of Lockstep. Its argument multiplies the work of one
// kernel; a second one makes it leave without finalizing Kokkos.

#include <cstdint>

#include <Kokkos_Core.hpp>
#include <cstdlib>

namespace app {

struct Churn {  // NOLINT(misc-use-internal-linkage): a test reads its name.
  Kokkos::View<double*> values;
  long rounds;

  KOKKOS_FUNCTION void operator()(int i) const {
    for (long round = 0; round < rounds; ++round) values(i) = 1 / (1 + values(i));
  }
};

}  // namespace app

// NOLINTNEXTLINE(bugprone-exception-escape): an abort says enough here.
int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const long work = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1;
  const Kokkos::View<double*> values("values", 1000);
  for (int step = 0; step < 10; ++step) {
    Kokkos::Profiling::pushRegion("timestep");
    Kokkos::parallel_for("pair force", values.size(), app::Churn{values, 200 * work});
    Kokkos::parallel_for(values.size(), app::Churn{values, 200});
    Kokkos::Profiling::popRegion();
  }
  Kokkos::parallel_for("trifle", 1, app::Churn{values, 1});
  if (argc > 2) std::_Exit(0);
}
