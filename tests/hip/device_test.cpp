// Timing on an AMD GPU, on stand-ins for its runtime and for ROCm SMI.

#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class AmdDevice : public CommandTest {
 protected:
  Finished on_gpu(const std::string& arguments) const {
    return sh("AMD=$BIN/amd-worker; LD_LIBRARY_PATH=" BUILD_DIR "/tests/hip $LOCKSTEP " +
              arguments + " --json out.json");
  }
};

TEST_F(AmdDevice, IsWaitedForAndDescribed) {
  ASSERT_THAT(
      on_gpu(
          "compare $AMD $AMD --b-env KERNEL_US=200 --threshold 20% --no-explain --env HSA_XNACK=1"),
      Exits(1));
  EXPECT_NEAR(ratio("plain"), 2, 0.4);
  EXPECT_NEAR(ratio("stepped"), 2, 0.4);
  const auto print = json().at("sides").at("new").at("fingerprint");
  EXPECT_EQ(print.at("hardware").at("gpu"), "Stand-in gfx90a");
  EXPECT_EQ(print.at("software").at("gpu.driver"), "6.8.5");
  EXPECT_EQ(print.at("software").at("env.HSA_XNACK"), "1");
}

TEST_F(AmdDevice, NoneGives77AndABrokenOne4) {
  EXPECT_THAT(on_gpu("run $AMD --env GPUS=0"), AllOf(Exits(77), Says("needs an AMD GPU")));
  EXPECT_THAT(on_gpu("run $AMD --env BROKEN=1"),
              AllOf(Exits(4), Says("hipErrorInsufficientDriver")));
}

TEST_F(AmdDevice, ThrottlingAndStrangersAreSeenOnTheRanksOwnGpu) {
  const std::string run = "run $AMD --filter stepped --budget 1ms --env GPUS=2 ";
  EXPECT_THAT(on_gpu(run + "--env THROTTLE=0x20"), AllOf(Exits(4), Says("throttle status 0x20")));
  EXPECT_THAT(on_gpu(run + "--env THROTTLE=0x20 --env FLUX_TASK_LOCAL_ID=1"), Exits(0));
  EXPECT_THAT(on_gpu(run + "--env THROTTLE=0xffffffff"),
              AllOf(Exits(0), Says("would have gone unseen")));
  EXPECT_THAT(on_gpu(run + "--env PROCESSES=3"), Says("2 other processes used GPU 0000:c1:00.0"));
}

}  // namespace
}  // namespace lockstep::test
