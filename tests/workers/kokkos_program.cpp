// A Kokkos application that knows nothing of Lockstep. Its argument multiplies the work of one
// kernel; a second one makes it leave without finalizing Kokkos. COPIES adds deep copies to each
// step.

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
  const long copies =
      std::getenv("COPIES") == nullptr ? 0 : std::strtol(std::getenv("COPIES"), nullptr, 10);
  const Kokkos::View<double*> from("from", copies == 0 ? 0 : 1 << 19);
  const Kokkos::View<double*> to("to", from.size());
  for (int step = 0; step < 10; ++step) {
    Kokkos::Profiling::pushRegion("timestep");
    Kokkos::parallel_for("pair force", values.size(), app::Churn{values, 200 * work});
    Kokkos::parallel_for(values.size(), app::Churn{values, 200});
    for (long copy = 0; copy < copies; ++copy) Kokkos::deep_copy(to, from);
    Kokkos::Profiling::popRegion();
  }
  Kokkos::parallel_for("trifle", 1, app::Churn{values, 1});
  if (argc > 2) std::_Exit(0);
}
