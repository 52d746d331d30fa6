#include "measure/loop_shift.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace lockstep {
namespace {

/// A loop of 40 bytes begins at `start` among other code, and a sample falls `into` it.
HotLoop loop_at(std::uint64_t start, std::size_t into, std::vector<std::uint64_t> pointers = {},
                unsigned kind_of_loop = 0) {
  HotLoop loop{start + into, std::vector<std::uint8_t>(2 * HotLoop::radius), std::move(pointers)};
  std::ranges::generate(loop.code, std::mt19937(start));
  std::generate_n(&loop.code[HotLoop::radius - into], 40, std::mt19937(kind_of_loop));
  return loop;
}

TEST(LoopShifts, FollowTheLoopWhereverItsSamplesFall) {
  EXPECT_EQ(shift_between(loop_at(0x1000, 0), loop_at(0x5048, 33)).code, 0x48);
  EXPECT_EQ(shift_between(loop_at(0x1000, 36), loop_at(0x0ff8, 4)).code, 0xf8);
  EXPECT_EQ(shift_between(loop_at(0x1000, 20), loop_at(0x7300, 0)).code, 0);
}

TEST(LoopShifts, AreNoneForAnotherLoopOrAWorkerThatReportsNone) {
  const HotLoop known = loop_at(0x1000, 8, {0x9000});
  for (const HotLoop& unlike : {loop_at(0x2048, 8, {0x9030}, 1), HotLoop()}) {
    for (const LoopShift shift : {shift_between(known, unlike), shift_between(unlike, known)}) {
      EXPECT_EQ(shift.code, 0);
      EXPECT_EQ(shift.data, 0);
    }
  }
}

TEST(LoopShifts, FollowTheLastArrayUnlessARegisterOnlyHoldsAnotherPartOfIt) {
  const HotLoop first = loop_at(0x1000, 8, {0x9100, 0xa0b0});
  EXPECT_EQ(shift_between(first, loop_at(0x2000, 8, {0x79100, 0x79710, 0x7a6c0})).data, 0x610);
  EXPECT_EQ(shift_between(first, loop_at(0x2000, 8, {0x79100, 0x7a0b0, 0x7b050})).data, 0);
}

TEST(LoopShifts, StillTakeASideThroughEveryLayout) {
  for (std::size_t shift = 0; shift < bytes_a_set; shift += bytes_a_placement) {
    std::set<std::size_t> layouts;
    for (std::size_t layout = 0; layout < layouts_a_set; ++layout) {
      const Placement placement{layout, 0, {{1, shift}}};
      EXPECT_EQ(placement.layout_for(0), layout);
      layouts.insert(placement.layout_for(1));
    }
    EXPECT_EQ(layouts.size(), layouts_a_set);
    EXPECT_EQ(*layouts.rbegin(), layouts_a_set - 1);
  }
}

}  // namespace
}  // namespace lockstep
