#include "cuda/fixture.hpp"

namespace lockstep::test {
namespace {

/// `hungry` wants about as many registers as it has values, times two.
constexpr const char* source = R"(
#ifdef THREADS
#define BOUNDS __launch_bounds__(THREADS, BLOCKS)
#else
#define BOUNDS
#endif
#ifndef VALUES
#define VALUES 40
#endif
#ifndef INLINING
#define INLINING __forceinline__
#endif
static __device__ INLINING double churn(const double* p, int rounds) {
  double a[VALUES];
  for (int i = 0; i < VALUES; ++i) a[i] = p[i * threadIdx.x];
  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < VALUES; ++i) a[i] += a[(i + 1) % VALUES] * a[(i + 7) % VALUES];
  double sum = 0;
  for (int i = 0; i < VALUES; ++i) sum += a[i];
  return sum;
}
__global__ void BOUNDS hungry(double* p, int rounds) { p[threadIdx.x] = churn(p, rounds); }
extern "C" __global__ void tiled(double* p) {
  __shared__ double tile[6000];
  tile[threadIdx.x] = p[0];
  __syncthreads();
  p[1] = tile[blockIdx.x];
}
)";

/// Small plain CUDA, through the real nvcc. An object file serves as the worker.
class Capture : public CudaTest {
 protected:
  void SetUp() override { scratch_.write("a.cu", source); }

  Finished capture(const std::string& name, const std::string& command) const {
    return sh(BUILD_DIR "/lockstep-tools/lockstep-capture objcopy " + command + " -c a.cu -o " +
              name);
  }

  void build(const std::string& name, const std::string& flags = "") const {
    ASSERT_THAT(capture(name, NVCC " -arch=sm_80 " + flags), AllOf(Exits(0), Not(Says("info"))));
  }
};

TEST_F(Capture, AgreesWithPtxasForEachArchitecture) {
  const std::string flags = " -DTHREADS=512 -DBLOCKS=4";
  ASSERT_THAT(capture("w", NVCC " -gencode arch=compute_80,code=sm_80"
                                " -gencode arch=compute_86,code=sm_86" +
                               flags),
              AllOf(Exits(0), Says("out of range")));  // Its warnings get through.
  ASSERT_THAT(lockstep("resources w"), Exits(0));
  EXPECT_EQ(json().at("kernels").size(), 4);

  const auto hungry = kernel("hungry", "sm_80");
  EXPECT_EQ(hungry.at("launch_bounds"), bounds(512, 4));
  EXPECT_EQ(hungry.at("register_cap"), 32);
  EXPECT_EQ(hungry.at("cap_imposed_by"), "");
  EXPECT_EQ(hungry.at("occupancy"), 1.0);
  EXPECT_GT(hungry.at("spill_store_bytes"), 0);
  EXPECT_THAT(sh(NVCC " -arch=sm_80 -Xptxas=-v -cubin a.cu" + flags),
              AllOf(Says(hungry.at("stack_bytes").dump() + " bytes stack frame, " +
                         hungry.at("spill_store_bytes").dump() + " bytes spill stores, " +
                         hungry.at("spill_load_bytes").dump() + " bytes spill loads"),
                    Says("Used " + hungry.at("registers").dump() + " registers")));

  // sm_86 holds 1,536 threads, so ptxas drops the four blocks.
  EXPECT_EQ(kernel("hungry", "sm_86").at("launch_bounds"), bounds(512, 0));
  EXPECT_EQ(kernel("tiled").at("shared_bytes"), 48000);
  EXPECT_TRUE(kernel("tiled").at("launch_bounds").is_null());
}

TEST_F(Capture, SpillsInACalledFunctionCount) {
  build("old", "-DINLINING=__noinline__");
  build("new", "-DINLINING=__noinline__ -DTHREADS=1024 -DBLOCKS=2");
  EXPECT_THAT(lockstep("compare old new --resources-only"), AllOf(Exits(1), Says("hungry spills")));
}

TEST_F(Capture, MaxrregcountIsACapThatTheSourceDidNotAskFor) {
  build("old");
  build("new", "-maxrregcount=200");
  EXPECT_THAT(lockstep("compare old new --resources-only"),
              AllOf(Exits(1), Says("capped at 200 registers by -maxrregcount")));
  EXPECT_THAT(lockstep("compare new new --resources-only"), Exits(0));
  EXPECT_THAT(lockstep("compare new old --resources-only"), AllOf(Exits(0), Says("faster")));
}

TEST_F(Capture, SaysWhichKernelsCodeHasChangedThoughItsFiguresHaveNot) {
  const std::string both =
      NVCC " -gencode arch=compute_80,code=sm_80 -gencode arch=compute_86,code=sm_86";
  build("old");
  ASSERT_THAT(capture("old-both", both), Exits(0));
  ASSERT_THAT(sh("sed -i 's/p.1. = tile/p[2] = tile/' a.cu"), Exits(0));
  build("new");
  ASSERT_THAT(capture("new-both", both), Exits(0));
  EXPECT_THAT(lockstep("compare old new --resources-only"),
              AllOf(Exits(0), Says("The code of 1 GPU kernel has changed: `tiled` for sm_80.")));
  EXPECT_THAT(sh("$LOCKSTEP report out.json"), Says(R"(\`tiled\` for sm\_80)"));
  EXPECT_THAT(lockstep("compare old-both new-both --resources-only"),
              Says("The code of 2 GPU kernels"));
  EXPECT_THAT(lockstep("compare new new-both --resources-only"), Not(Says("The code of")));
}

TEST_F(Capture, MoreRegistersFailOnlyPastTheUsersLimit) {
  build("old", "-DVALUES=20");
  build("new", "-DVALUES=40");
  EXPECT_THAT(lockstep("compare old new --resources-only"),
              AllOf(Exits(0), Says(" -> "), Says("Nothing was timed")));
  EXPECT_GT(row("hungry", "static").at("new"), row("hungry", "static").at("old"));
  EXPECT_THAT(lockstep("compare old new --resources-only --max-register-gain 8"), Exits(1));
  EXPECT_THAT(lockstep("compare old new --resources-only --max-register-gain 200"), Exits(0));
  EXPECT_THAT(lockstep("compare old new --resources-only --max-register-gain 8 --filter tiled"),
              Exits(0));
}

TEST_F(Capture, ABaselineTakesAcceptedSpills) {
  build("old");
  build("new", "-DTHREADS=1024 -DBLOCKS=2");
  EXPECT_THAT(lockstep("check old --resources-only"), AllOf(Exits(77), Says("record old")));
  ASSERT_THAT(lockstep("record old --resources-only"), Exits(0));
  EXPECT_THAT(lockstep("record new --resources-only --if-missing"), Exits(0));
  EXPECT_THAT(lockstep("check new --resources-only"),
              AllOf(Exits(1), Says("record new --resources-only --reason")));
  EXPECT_EQ(json().at("timed"), false);
  ASSERT_THAT(lockstep("record new --resources-only --reason more-warps"), Exits(0));
  EXPECT_THAT(lockstep("check new --resources-only"), Exits(0));
  EXPECT_EQ(sh("ls baselines").output, "resources--sm-80.json\n");

  ASSERT_THAT(capture("other", NVCC " -arch=sm_90"), Exits(0));
  EXPECT_THAT(lockstep("check other --resources-only"), AllOf(Exits(77), Says("for sm_90")));
}

TEST_F(Capture, WhatCouldNotBeCapturedIsAnErrorAndNeverZero) {
  ASSERT_THAT(sh(NVCC " -c a.cu -o bare"), Exits(0));
  EXPECT_THAT(lockstep("resources bare"), AllOf(Exits(4), Says("lockstep_capture_resources")));

  ASSERT_THAT(capture("virtual", NVCC " -gencode arch=compute_80,code=compute_80"), Exits(0));
  EXPECT_THAT(lockstep("resources virtual"), AllOf(Exits(4), Says("real architecture")));

  build("whole");
  EXPECT_THAT(sh("sed 's/\"registers\"/\"registerz\"/' whole > damaged;"
                 "$LOCKSTEP resources damaged"),
              AllOf(Exits(4), Says("damaged")));

  scratch_.write("a.cu", "int no_kernel_here;");
  build("empty");
  for (const char* command : {"resources empty", "record empty --resources-only",
                              "compare whole empty --resources-only", "resources $LOCKSTEP"}) {
    EXPECT_THAT(lockstep(command), AllOf(Exits(4), Says("no GPU kernel was found")));
  }

  scratch_.write("a.cu", "mistake");
  EXPECT_THAT(capture("broken", NVCC), AllOf(Not(Exits(0)), Says("error")));
}

TEST_F(Capture, SurvivesACompilerCache) {
  if (sh("command -v ccache").code != 0) GTEST_SKIP() << "there is no ccache";
  for (const char* name : {"missed", "hit"}) {
    ASSERT_THAT(capture(name, "env CCACHE_DIR=$PWD/ccache ccache " NVCC), Exits(0));
  }
  EXPECT_THAT(lockstep("compare missed hit --resources-only"), AllOf(Exits(0), Says("2 kernels")));
}

TEST_F(Capture, ReadsSymbolsOfAnyLengthAndRelocatableCode) {
  const std::string name(1500, 'k');
  scratch_.write("a.cu",
                 "static __global__ void " + name + "() {} void f() { " + name + "<<<1, 1>>>(); }");
  build("w", "-rdc=true");
  ASSERT_THAT(lockstep("resources w"), AllOf(Exits(0), Says("relocatable")));
  EXPECT_EQ(json().at("kernels").at(0).at("name"), name);
}

}  // namespace
}  // namespace lockstep::test
