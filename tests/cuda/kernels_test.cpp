#include "cuda/fixture.hpp"
#include "helpers/case_counts.hpp"

namespace lockstep::test {
namespace {

using CudaKernels = CudaTest;

TEST_F(CudaKernels, EachCaseHasItsKernelWithTheBoundsThatItNames) {
  const std::string cases = with_stub("$LOCKSTEP list $KERNELS --filter atoms:4096").output;
  ASSERT_THAT(lockstep("resources $KERNELS"), Exits(0));
  for (const auto& [threads, blocks] :
       {std::pair(1024, 1), {512, 1}, {256, 1}, {256, 3}, {128, 4}}) {
    const std::string config = "/bounds:" + std::to_string(threads) + "x" + std::to_string(blocks);
    EXPECT_THAT(cases, AllOf(HasSubstr(config + "\n"), HasSubstr(config + "/occupancy:50\n")));
    for (const std::string name : {"TersoffForce", "halo::Pack", "halo::Unpack", "halo::Stencil"}) {
      EXPECT_EQ(kernel(name + config).at("launch_bounds"), bounds(threads, blocks));
      EXPECT_EQ(kernel(name + config + "/occupancy").at("cap_imposed_by"), "");
      EXPECT_LE(kernel(name + config).at("block_size"), threads);
    }
  }
  const auto free = kernel("tersoff::TersoffForce");
  EXPECT_TRUE(free.at("launch_bounds").is_null());
  EXPECT_GT(free.at("registers"), 64);
  EXPECT_EQ(free.at("spill_store_bytes"), 0);
  EXPECT_EQ(free.at("limited_by"), "registers");
  EXPECT_EQ(kernel("TersoffForce/bounds:1024x1").at("registers"), 64);
}

TEST_F(CudaKernels, EachCaseIsNamedForItsFolder) {
  EXPECT_EQ(with_stub(count_cases).output, case_counts);
  EXPECT_THAT(with_stub("$LOCKSTEP list $KERNELS --large > all && cut -d/ -f1 all | sort -u | "
                        "(cd " SOURCE_DIR "/kernels && xargs ls -d)"),
              AllOf(Exits(0), Says("driver")));
  EXPECT_EQ(with_stub("$LOCKSTEP list $KERNELS --filter atoms:4096 --env LOCKSTEP_GPU_LAUNCH=256x3")
                .output,
            "tersoff/atoms:4096/bounds:chosen\n");
}

TEST_F(CudaKernels, TheKokkosOf2017FailsTheGateAndTheUnchangedBuildPasses) {
  const Finished replay = sh(SOURCE_DIR "/examples/launch-bounds/replay $BIN --html page.html");
  EXPECT_THAT(scratch_.read("page.html"),
              ::testing::ContainsRegex("<h1>[a-z:]*TersoffForce is capped at 64"));
  EXPECT_THAT(replay, AllOf(Exits(1), Says("same: no new spills")));
  EXPECT_THAT(replay.output, ::testing::ContainsRegex(
                                 "slower: [a-z:]*tersoff::TersoffForce is capped at 64 "
                                 "registers by launch bounds 1024x1, which the source did not "
                                 "ask for, and spills [0-9]+ bytes where it spilled 0"));

  ASSERT_THAT(lockstep("compare $KERNELS $KERNELS-2017 --resources-only"), Exits(1));
  const auto rows = json().at("cases");
  for (const auto& each :
       rows) {  // No name changed, and bounds that the source sets are left alone.
    EXPECT_THAT(each.at("verdict"), ::testing::AnyOf("same", "slower")) << each;
    if (!each.at("name").get<std::string>().contains("/bounds:")) continue;
    EXPECT_EQ(each.at("verdict"), "same") << each;
  }
}

TEST_F(CudaKernels, ABisectAndAMatrixGoByResourcesAlone) {
  EXPECT_THAT(sh(R"(git init -q repo && cd repo && for name in - - -2017 -2017; do
        echo "$KERNELS${name%-}" > source; git add -A
        git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m "Use kernels${name%-}"
      done
      $LOCKSTEP bisect --repo . --good HEAD~3 --bad HEAD --resources-only --json ../out.json \
        --build 'xargs -I@ cp @ worker < source' --worker worker)"),
              AllOf(Exits(1), Says("Use kernels-2017"), Says("capped at 64 registers")));
  EXPECT_EQ(json().at("culprits").at(0).at("commits"),
            nlohmann::json({trim(sh("git -C repo rev-parse HEAD~").output)}));
  EXPECT_TRUE(json().at("culprits").at(0).at("cost_ratio").is_null());

  EXPECT_THAT(sh(R"(echo "worker = ['$KERNELS', '$KERNELS-2017']" > plan.toml
                    $LOCKSTEP matrix plan.toml --resources-only)"),
              AllOf(Exits(1), Says("#2: is capped at 64 registers")));
}

TEST_F(CudaKernels, TimingWithoutAGpuGivesOneLineAnd77) {
  std::vector<std::string> commands = {"$LOCKSTEP run $KERNELS", "$LOCKSTEP check $KERNELS",
                                       "$LOCKSTEP compare $KERNELS $KERNELS",
                                       "$LOCKSTEP record $KERNELS"};
  commands.emplace_back(SOURCE_DIR "/ci/gpu-check $BIN");
  // A Kokkos that calls the driver cannot even be loaded without one. Only lockstep explains that.
  if (sh("ldd $KERNELS | grep 'libcuda.so.1 => not found'").code != 0)
    commands.emplace_back("$KERNELS");
  for (const std::string& command : commands) {
    const Finished finished = sh("CUDA_VISIBLE_DEVICES= " + command);
    EXPECT_THAT(finished, AllOf(Exits(77), Says("needs an NVIDIA GPU"))) << command;
    EXPECT_EQ(split(finished.output, '\n').size(), 1) << finished.output;
  }
}

TEST_F(CudaKernels, AnInstalledFolderCanBeCopiedElsewhere) {
  ASSERT_THAT(sh("cmake --install " BUILD_DIR " --strip --prefix here && mv here there"), Exits(0));
  EXPECT_THAT(
      sh("ldd there/bin/lockstep there/bin/lockstep-kernels | grep -E 'cudart|benchmark|re2' |"
         "grep -v /there/")
          .output,
      "");
  EXPECT_THAT(sh("ls there/lib*/lockstep"), AllOf(Not(Says("libmpi")), Not(Says("libcuda.so"))));
  EXPECT_THAT(sh("there/bin/lockstep compare $KERNELS there/bin/lockstep-kernels --resources-only"),
              AllOf(Exits(0), Not(Says("->"))));
  EXPECT_THAT(sh("CUDA_VISIBLE_DEVICES= there/bin/lockstep-gpu-check"), Exits(77));
}

}  // namespace
}  // namespace lockstep::test
