#include "mpi/fixture.hpp"

namespace lockstep::test {
namespace {

class Cases : public MpiTest {
 protected:
  static constexpr int patterns = 11;

  std::size_t count_with(const std::string& status) const {
    return std::ranges::count_if(json().at("cases"),
                                 [&](const auto& each) { return each.at("status") == status; });
  }
};

TEST_F(Cases, EverySizeOfEveryPatternBringsTheRightBytes) {
  ASSERT_THAT(lockstep("run $KERNELS --filter ^mpi/ --budget 1ms" + on_ranks(2)),
              AllOf(Exits(0), Says("MB/s"), Says("messages/s")));
  EXPECT_EQ(count_with("measured"), 249);
  const auto figure = [&](const std::string& name) { return row(name).at("figure").get<double>(); };
  const auto seconds = [&](const std::string& name) {
    return row(name).at("seconds").get<double>();
  };
  EXPECT_NEAR(figure("mpi/latency/bytes:8") / seconds("mpi/latency/bytes:8"), 1e6, 1);
  EXPECT_NEAR(figure("mpi/bandwidth/bytes:4096") * seconds("mpi/bandwidth/bytes:4096"), 4096e-6,
              1e-9);
}

TEST_F(Cases, SoDoDeviceBuffersOnAnOddNumberOfRanks) {
  ASSERT_THAT(
      lockstep("run $KERNELS --filter 'device/bytes:131072' --large --budget 1ms" + on_ranks(3)),
      Exits(0));
  EXPECT_EQ(count_with("measured"), patterns);
}

TEST_F(Cases, EveryPatternNoticesALostByte) {
  EXPECT_THAT(lockstep("run $KERNELS --filter bytes:1024 --budget 1ms --env LD_PRELOAD=" LOSSY_MPI +
                       on_ranks(2)),
              AllOf(Exits(4), Says("on rank 1, byte 1023 from rank 0 is 0, not")));
  EXPECT_EQ(count_with("failed"), patterns);
  for (const auto& each : nlohmann::json(json().at("cases"))) {
    EXPECT_THAT(each.at("reason").get<std::string>(), HasSubstr("wrong answer"));
  }
}

TEST_F(Cases, WhatCannotRunIsSkippedWithItsReason) {
  EXPECT_THAT(lockstep("run $KERNELS --filter latency/bytes:8$"), Says("needs 2 ranks"));
  EXPECT_EQ(count_with("skipped"), 1);
  EXPECT_THAT(lockstep("run $KERNELS --filter latency/buffers:device/bytes:8$ --large "
                       "--env LOCKSTEP_GPU_AWARE_MPI=0" +
                       on_ranks(2)),
              Says("takes no device buffers"));
  EXPECT_EQ(count_with("skipped"), 1);
}

}  // namespace
}  // namespace lockstep::test
