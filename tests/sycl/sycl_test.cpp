#include "command/fixture.hpp"
#include "helpers/case_counts.hpp"

namespace lockstep::test {
namespace {

using ::testing::Gt;
using ::testing::Lt;

class Sycl : public CommandTest {
 protected:
  /// Or each launch would compile its kernels for the device anew.
  void SetUp() override {
    ::setenv("SYCL_CACHE_PERSISTENT", "1", 1);
    ::setenv("SYCL_CACHE_DIR", BUILD_DIR "/tests/sycl/cache", 1);
  }

  void expect_all_measured(std::size_t count) const {
    const nlohmann::json cases = json().at("cases");
    EXPECT_EQ(cases.size(), count);
    for (const nlohmann::json& each : cases) EXPECT_EQ(each.at("status"), "measured") << each;
  }

  static std::string two_ranks() { return " --launcher '" MPIEXEC " -n 2' "; }
};

TEST_F(Sycl, NoCaseIsMissingAndLaunchBoundsAreNotRanked) {
  EXPECT_EQ(sh(count_cases).output, case_counts);
  EXPECT_THAT(sh("$LOCKSTEP list $KERNELS"), Not(Says("bounds:256")));
}

TEST_F(Sycl, TheKernelsPassTheirChecksOnOneRankAndOnTwo) {
  for (const std::string& ranks : {std::string(), two_ranks()}) {
    ASSERT_THAT(lockstep("run $KERNELS --filter=-^mpi/ --budget 1ms" + ranks), Exits(0));
    expect_all_measured(48);
  }
}

// The CPU's device memory is memory that any MPI takes.
TEST_F(Sycl, DeviceBuffersGoStraightThroughMpi) {
  ASSERT_THAT(
      lockstep("run $KERNELS --filter '^mpi/.*bytes:(8|65536)$|atoms:4096|cells:16' --budget 1ms "
               "--env LOCKSTEP_GPU_AWARE_MPI=1" +
               two_ranks()),
      AllOf(Exits(0), Says("direct in 3 cases")));
  expect_all_measured(49);
}

TEST_F(Sycl, TwiceTheWorkTakesTwiceTheTimeHoweverItIsTimed) {
  ASSERT_THAT(
      lockstep("compare $BIN/launches-worker $BIN/launches-worker --b-env WORK=2 --no-explain "
               "--threshold 20%"),
      Exits(1));
  for (const char* name : {"plain", "paused", "manual", "stepped"}) {
    EXPECT_THAT(ratio(name), AllOf(Gt(1.6), Lt(2.4))) << name;
  }
}

TEST_F(Sycl, AQueueThatCannotBeWaitedForIsRefused) {
  for (const std::string name : {"plain", "careless"}) {
    EXPECT_THAT(lockstep("run $BIN/own-queue-worker --budget 1ms --filter " + name),
                AllOf(Exits(4), Says("cannot be waited for")));
    EXPECT_THAT(sh("$BIN/own-queue-worker --benchmark_filter=" + name), Exits(4));
  }
  EXPECT_THAT(lockstep("run $BIN/own-queue-worker --budget 1ms --filter waiting"), Exits(0));
}

TEST_F(Sycl, AKeptWorkerRunsOnAnUnchangedSystem) {
  const std::string worker = " $PLANTED --filter atoms:4096 ";
  ASSERT_THAT(lockstep("record" + worker + "--budget 5s"), Exits(0));
  EXPECT_NE(json().at("fingerprint").at("hardware").at("gpu"), "");
  EXPECT_NE(json().at("fingerprint").at("software").at("gpu.driver"), "");
  // Neither the runtime nor its cache of compiled kernels is a part of the worker.
  ASSERT_THAT(sh("grep -E 'installed}|sycl/cache/' baselines/*"), Exits(1));
  EXPECT_THAT(lockstep("check" + worker + "--threshold 30%"), AllOf(Exits(0), Says("kept on")));
  EXPECT_THAT(json().at("system_changes"), ::testing::IsEmpty());
  EXPECT_THAT(lockstep("check" + worker + "--threshold 30% --no-explain --b-env PLANT_FORCE=2"),
              Exits(1));
}

TEST_F(Sycl, AMatrixAndAnExplanationFindTheKernel) {
  EXPECT_THAT(sh(R"(printf '%s\n' "worker = '$BIN/launches-worker'" 'env.WORK = [1, 2]' > plan.toml
                    $LOCKSTEP matrix plan.toml --filter stepped --threshold 20%)"),
              Exits(1));
  lockstep(
      "explain $BIN/launches-worker $BIN/launches-worker --b-env WORK=2 --filter stepped "
      "--threshold 20%");
  EXPECT_EQ(row("stepped").at("causes").at(0).at("name"), "relax");
}

TEST_F(Sycl, NoDeviceGives77AndABrokenRuntime4) {
  const std::string none = "ONEAPI_DEVICE_SELECTOR='!*:*' ";
  for (const char* command : {"$KERNELS", "$LOCKSTEP run $KERNELS"}) {
    EXPECT_THAT(sh(none + command), AllOf(Exits(77), Says("needs a SYCL device")));
    EXPECT_THAT(sh(std::string("ONEAPI_DEVICE_SELECTOR=nonsense ") + command),
                AllOf(Exits(4), Says("driver")));
  }
  for (const char* command : {"$KERNELS --benchmark_list_tests", "$LOCKSTEP list $KERNELS"}) {
    EXPECT_THAT(sh(none + command), AllOf(Exits(0), Says("tersoff/")));
  }
}

}  // namespace
}  // namespace lockstep::test
