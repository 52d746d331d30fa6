#include "helpers/case_counts.hpp"
#include "helpers/resources_fixture.hpp"

namespace lockstep::test {
namespace {

using HipKernels = ResourcesTest;

TEST_F(HipKernels, NoCaseIsMissingAndEachHasItsKernel) {
  EXPECT_EQ(sh(count_cases).output, case_counts);
  const std::string cases = sh("$LOCKSTEP list $KERNELS --filter atoms:4096").output;
  ASSERT_THAT(lockstep("resources $KERNELS"), AllOf(Exits(0), Says("accumulator")));
  for (const auto& [threads, waves] : {std::pair(1024, 1), {256, 1}, {256, 5}}) {
    const std::string config = "/bounds:" + std::to_string(threads) + "x" + std::to_string(waves);
    EXPECT_THAT(cases, HasSubstr(config + "\n"));
    for (const std::string name : {"TersoffForce", "halo::Pack", "halo::Stencil"}) {
      EXPECT_EQ(kernel(name + config).at("launch_bounds"), bounds(threads, waves));
      EXPECT_EQ(kernel(name + config).at("cap_imposed_by"), "");
    }
  }
  EXPECT_GT(kernel("TersoffForce/bounds:256x1").at("registers"),
            kernel("TersoffForce/bounds:256x5").at("registers"));
}

TEST_F(HipKernels, TheKokkosOf2017FailsTheGateAndTheUnchangedBuildPasses) {
  const Finished replay = sh(SOURCE_DIR "/examples/launch-bounds/replay $BIN");
  EXPECT_THAT(replay, AllOf(Exits(1), Says("same: no new spills")));
  EXPECT_THAT(
      replay.output,
      ::testing::ContainsRegex(
          "slower: [a-z:]*TersoffForce is capped at [0-9]+ registers by launch bounds 1024x1"));
}

TEST_F(HipKernels, ABisectGoesByResourcesAlone) {
  EXPECT_THAT(sh(R"(git init -q repo && cd repo && for name in -256 -256 -2017 -2017; do
        echo "$KERNELS$name" > source; git add -A
        git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m "Use kernels$name"
      done
      $LOCKSTEP bisect --repo . --good HEAD~3 --bad HEAD --resources-only --json ../out.json \
        --build 'xargs -I@ strip @ -o worker < source' --worker worker)"),
              AllOf(Exits(1), Says("capped at")));
  EXPECT_EQ(json().at("culprits").at(0).at("commits"),
            nlohmann::json({trim(sh("git -C repo rev-parse HEAD~").output)}));
}

// With the real runtime.
TEST_F(HipKernels, TimingWithoutAGpuGivesOneLineAnd77) {
  for (const std::string command :
       {"$KERNELS", "$LOCKSTEP run $KERNELS", SOURCE_DIR "/ci/gpu-check $BIN"}) {
    const Finished finished = sh("ROCR_VISIBLE_DEVICES=-1 " + command);
    EXPECT_THAT(finished, AllOf(Exits(77), Says("needs an AMD GPU"))) << command;
    EXPECT_EQ(split(finished.output, '\n').size(), 1) << finished.output;
  }
}

}  // namespace
}  // namespace lockstep::test
