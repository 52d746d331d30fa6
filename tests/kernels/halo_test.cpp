#include <gtest/gtest.h>

#include <set>

#include "common/launch_facts.hpp"
#include "halo/verify.hpp"

namespace lockstep::kernels::halo {
namespace {

/// Adds to one cell on the last rank.
void spoil(const Doubles& field, int index, double amount) {
  const auto host = to_host(field);
  if (world::rank() == world::size() - 1) host(index) += amount;
  Kokkos::deep_copy(field, host);
}

TEST(Halo, EveryVariantGivesTheExactAnswer) {
  for (const Grid grid : {Grid{4, 1, 6}, Grid{4, 1, 26}, Grid{7, 3, 6}, Grid{3, 3, 26}}) {
    for (const Buffers buffers : {Buffers::device, Buffers::host}) {
      Diffusion diffusion(grid, buffers, {0, 0, 50});
      fill_with_wave(grid, diffusion.field());
      for (int step = 0; step < 7; ++step) diffusion.step();
      EXPECT_NO_THROW(verify(diffusion, 7));
    }
  }
}

TEST(Halo, SendsTheWholeShell) {
  EXPECT_EQ(Exchange({4, 2, 6}, Buffers::device, {}).bytes(), 6 * 4 * 4 * 2 * sizeof(double));
  EXPECT_EQ(Exchange({4, 2, 26}, Buffers::device, {}).bytes(), (512 - 64) * sizeof(double));
}

TEST(Halo, AnySingleWrongCellIsCaught) {
  const Grid grid{2, 1, 26};
  Diffusion diffusion(grid, Buffers::device, {});
  for (int cell = 0; cell < grid.volume(); ++cell) {
    fill_with_labels(grid, diffusion.field());
    diffusion.exchange().run(diffusion.field(), diffusion.phases());
    spoil(diffusion.field(), cell, 1);
    EXPECT_THROW(check_labels(grid, diffusion.field()), std::runtime_error) << cell;
  }
}

TEST(Halo, AMissedStepIsCaught) {
  Diffusion diffusion({8, 1, 6}, Buffers::device, {});
  fill_with_wave(diffusion.grid(), diffusion.field());
  diffusion.step();
  EXPECT_THROW(verify(diffusion, 2), std::runtime_error);
}

TEST(Decomposition, IsBalancedAndItsRoutesMeet) {
  EXPECT_EQ(Decomposition(0, 7).grid(), (Int3{7, 1, 1}));
  EXPECT_EQ(Decomposition(0, 12).grid(), (Int3{3, 2, 2}));
  EXPECT_EQ(Decomposition(0, 27).grid(), (Int3{3, 3, 3}));
  std::set<int> reached;
  for (const Int3& direction : neighbor_directions({1, 1, 26})) {
    const int to = Decomposition(5, 27).route(direction).to;
    EXPECT_EQ(Decomposition(to, 27).route(direction).from, 5);
    reached.insert(to);
  }
  EXPECT_EQ(reached.size(), 26);
}

TEST(LaunchConfig, ReachesThePolicy) {
  for (const LaunchConfig& config : configured_launches()) {
    LaunchConfig seen{1, 1, 0};
    with_policy(ConfiguredBounds(), config, 10, [&](const auto& policy) {
      using Policy = std::decay_t<decltype(policy)>;
      seen = {Policy::launch_bounds::maxTperB, Policy::launch_bounds::minBperSM, 0};
      if constexpr (Policy::experimental_contains_desired_occupancy) {
        seen.occupancy = policy.impl_get_desired_occupancy().value();
      }
    });
    EXPECT_EQ(to_string(seen), to_string(config));
  }
  EXPECT_EQ(to_string({256, 3, 50}), "bounds:256x3/occupancy:50");
  EXPECT_THROW(with_policy(ConfiguredBounds(), {33, 7, 0}, 1, [](const auto&) {}),
               std::invalid_argument);
  EXPECT_THROW(require_possible({0, 0, 50}), Skip);  // Only CUDA acts on it.
}

}  // namespace
}  // namespace lockstep::kernels::halo
