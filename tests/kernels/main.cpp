#include <gtest/gtest.h>

#include "common/kokkos.hpp"
#include "common/world.hpp"

int main(int argc, char** argv) {
#ifdef KOKKOS_ENABLE_SYCL
  sycl::device::get_devices();  // Before Open MPI loads the system's OpenCL loader in place of
                                // SYCL's.
#endif
  const lockstep::kernels::world::Scope mpi(argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  ::testing::InitGoogleTest(&argc, argv);
  if (RUN_ALL_TESTS() != 0) return 1;
  return ::testing::UnitTest::GetInstance()->successful_test_count() > 0 ? 0 : 77;
}
