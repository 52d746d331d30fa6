#include <lockstep/worker.hpp>

#include "common/build_config.hpp"
#include "common/kokkos.hpp"
#include "common/world.hpp"

int main(int argc, char** argv) {
  using namespace lockstep::kernels;
  const world::Scope mpi(argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  lockstep::note("kokkos.version", kokkos_version());
  lockstep::note("kokkos.options", LOCKSTEP_KOKKOS_OPTIONS);
  lockstep::note("kokkos.source", LOCKSTEP_KOKKOS_SOURCE);  // Commits share a version number.
  return lockstep::worker_main(argc, argv, {world::ranks(), Device::name()});
}
