#include <sstream>

#include "cuda/fixture.hpp"
#include "helpers/compiled_kernel.hpp"

namespace lockstep::test {
namespace {

using BlockSize = CudaTest;

/// KOKKOS_BLOCK_SIZES names the same program built with another Kokkos.
TEST_F(BlockSize, IsTheOneThatKokkosItselfPicks) {
  const Finished oracle = with_stub("${KOKKOS_BLOCK_SIZES:-$BIN/kokkos-block-sizes}");
  ASSERT_THAT(oracle, Exits(0));
  std::istringstream lines(oracle.output);
  int version = 0;
  lines >> version;
  int compared = 0;
  int registers = 0;
  int size = 0;
  for (LaunchBounds bounds; lines >> registers >> bounds.threads >> bounds.blocks >> size;) {
    ASSERT_EQ(described(compiled(registers, "For", "", bounds), version).block_size, size)
        << registers << " registers under " << to_string(bounds);
    ++compared;
  }
  EXPECT_EQ(compared, 7 * 248);
}

}  // namespace
}  // namespace lockstep::test
