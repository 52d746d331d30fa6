#include <gtest/gtest.h>

#include "common/kokkos.hpp"
#include "common/world.hpp"

int main(int argc, char** argv) {
  const lockstep::kernels::world::Scope mpi(argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  ::testing::InitGoogleTest(&argc, argv);
  if (RUN_ALL_TESTS() != 0) return 1;
  return ::testing::UnitTest::GetInstance()->successful_test_count() > 0 ? 0 : 77;
}
