#include <lockstep/worker.hpp>

#include "common/build_config.hpp"

namespace {

[[maybe_unused]] const bool noted = [] {
  lockstep::note("kokkos.options", LOCKSTEP_KOKKOS_OPTIONS);
  lockstep::note("kokkos.source", LOCKSTEP_KOKKOS_SOURCE);  // Commits share a version number.
  return true;
}();

}  // namespace
