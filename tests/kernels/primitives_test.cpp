#include <gtest/gtest.h>

#include "primitives/primitive.hpp"

namespace lockstep::kernels::primitives {
namespace {

TEST(Primitives, EachGivesItsExactAnswer) {
  EXPECT_EQ(trials().size(), 18);
  for (const Trial& trial : trials()) {
    for (const int size : {1024, 4096}) EXPECT_NO_THROW(trial.run(size, 3, 3)) << trial.name;
  }
}

TEST(Primitives, WorkThatWasLeftOutIsAWrongAnswer) {
  for (const Trial& trial : trials()) {
    if (trial.name == "fence") continue;  // It leaves no trace, so its check makes one of its own.
    EXPECT_THROW(trial.run(1024, 0, 1), std::runtime_error) << trial.name;
  }
}

}  // namespace
}  // namespace lockstep::kernels::primitives
