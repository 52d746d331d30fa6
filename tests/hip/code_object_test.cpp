// Plain HIP kernels, from a Clang that knows gfx942.

#include <regex>

#include "helpers/resources_fixture.hpp"

namespace lockstep::test {
namespace {

class CodeObjects : public ResourcesTest {
 protected:
  void SetUp() override {
    if (sh("command -v clang++-22").code != 0) GTEST_SKIP() << "needs clang++-22";
    scratch_.write("kernels.hip", R"(
      struct dim3 { unsigned x, y, z; };
      extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
      template <int Values, int Lds, int Threads>
      __attribute__((global, amdgpu_flat_work_group_size(1, Threads))) void hungry(volatile float* data) {
        __attribute__((shared)) volatile float lds[Lds];
        const int me = __builtin_amdgcn_workitem_id_x();
        float values[Values];
        _Pragma("unroll") for (int i = 0; i < Values; ++i) values[i] = data[me];
        lds[me % Lds] = values[0];
        _Pragma("unroll") for (int i = 0; i < Values; ++i) data[me] = values[i];
      }
      #define KERNEL(...) template __attribute__((global)) void hungry<__VA_ARGS__>(volatile float*);
      #ifdef THREADS
      __attribute__((global, amdgpu_flat_work_group_size(1, THREADS))) void force(volatile float* data) {
        float values[80];
        _Pragma("unroll") for (int i = 0; i < 80; ++i) values[i] = data[__builtin_amdgcn_workitem_id_x()];
        _Pragma("unroll") for (int i = 0; i < 80; ++i) data[__builtin_amdgcn_workitem_id_x()] = values[i];
      }
      #else
      #define SOME(values) KERNEL(values, 1, 256) KERNEL(values, 1, 1024) KERNEL(values, 4000, 256)
      SOME(4) SOME(24) SOME(30) SOME(45) SOME(66) SOME(75) SOME(90) SOME(120) SOME(160) SOME(240) SOME(300)
      KERNEL(4, 2000, 64) KERNEL(4, 2500, 128) KERNEL(4, 6000, 512) KERNEL(4, 16000, 1024) KERNEL(4, 16000, 256)
      #endif
      )");
  }

  Finished compile(const std::string& object, const std::string& flags) const {
    return sh(
        "clang++-22 -x hip -O2 -fhip-new-launch-api -nogpulib -nogpuinc --no-offload-new-driver -c "
        "kernels.hip -o " +
        object + " " + flags);
  }
};

TEST_F(CodeObjects, EveryFigureIsTheCompilersOwn) {
  for (const auto& [arch, max_waves] : {std::pair("gfx908", 10), {"gfx90a", 8}, {"gfx942", 8}}) {
    const Finished compiled =
        compile("all.o", std::string("-Rpass-analysis=kernel-resource-usage --offload-arch=") +
                             arch + " 2>&1 | c++filt");
    ASSERT_THAT(lockstep("resources all.o"), Exits(0)) << compiled.output;
    const std::regex remark(R"(remark: +([A-Za-z ]+)[^:]*: (void )?([^([]+?)( \[-R|\())");
    nlohmann::json read;
    int checked = 0;
    for (std::sregex_iterator at(compiled.output.begin(), compiled.output.end(), remark), end;
         at != end; ++at) {
      const std::string figure = trim(at->str(1));
      if (figure == "Function Name") read = kernel(at->str(3));
      // With accumulators, the metadata rounds the vector registers up, to 4 or to as many as
      // those.
      const double rounding = figure == "VGPRs" && read.at("accumulator_registers") > 0 ? 3 : 0;
      const std::map<std::string, double> ours = {
          {"VGPRs", read.at("registers")},
          {"AGPRs", read.at("accumulator_registers")},
          {"TotalSGPRs", read.at("scalar_registers")},
          {"ScratchSize", read.at("stack_bytes")},
          {"LDS Size", read.at("shared_bytes")},
          {"SGPRs Spill", read.at("scalar_spills")},
          {"VGPRs Spill", read.at("spill_store_bytes").get<double>() / 4},
          {"Occupancy", read.at("occupancy").get<double>() * max_waves}};
      if (!ours.contains(figure)) continue;
      EXPECT_NEAR(ours.at(figure), std::stod(at->str(3)), rounding + 0.01)
          << figure << " of " << read;
      ++checked;
    }
    EXPECT_EQ(checked, 38 * 8) << arch;
  }
}

TEST_F(CodeObjects, ACapThatShowsOnlyAsAccumulatorRegistersIsSlowerAlsoAgainstABaseline) {
  ASSERT_THAT(compile("free.o", "--offload-arch=gfx908 -DTHREADS=256"), Exits(0));
  ASSERT_THAT(compile("capped.o", "--offload-arch=gfx908 -DTHREADS=1024"), Exits(0));
  ASSERT_THAT(lockstep("record free.o --resources-only"), Exits(0));
  EXPECT_THAT(lockstep("check free.o --resources-only"), AllOf(Exits(0), Not(Says("->"))));
  EXPECT_THAT(lockstep("check capped.o --resources-only"),
              AllOf(Exits(1), Says("accumulator registers where it used 0")));
  EXPECT_THAT(lockstep("compare capped.o free.o --resources-only"),
              AllOf(Exits(0), Says("faster")));
}

TEST_F(CodeObjects, TheReportSaysWhichKernelsCodeHasChanged) {
  ASSERT_THAT(compile("old.o", "--offload-arch=gfx908 -DTHREADS=256"), Exits(0));
  ASSERT_THAT(compile("again.o", "--offload-arch=gfx908 -DTHREADS=256"), Exits(0));
  ASSERT_THAT(sh("sed -i 's/x()] = values.i./& + 1/' kernels.hip"), Exits(0));
  ASSERT_THAT(compile("new.o", "--offload-arch=gfx908 -DTHREADS=256"), Exits(0));
  EXPECT_THAT(lockstep("compare old.o again.o --resources-only"), Not(Says("The code of")));
  EXPECT_THAT(lockstep("compare old.o new.o --resources-only"),
              Says("The code of 1 GPU kernel has changed: `force` for gfx908."));
}

TEST_F(CodeObjects, CodeThatCannotBeReadIsAnErrorThatNamesTheCause) {
  ASSERT_THAT(compile("small.o", "--offload-arch=gfx90a -DTHREADS=256 --offload-compress"),
              Exits(0));
  EXPECT_THAT(lockstep("resources small.o"), AllOf(Exits(4), Says("without --offload-compress")));
  ASSERT_THAT(compile("whole.o", "--offload-arch=gfx90a -DTHREADS=256"), Exits(0));
  for (const std::string size : {"10", "30", "100", "4200", "6000"}) {
    EXPECT_THAT(
        sh("objcopy --dump-section .hip_fatbin=code whole.o && truncate -s " + size +
           " code && "
           "objcopy --update-section .hip_fatbin=code whole.o cut.o && $LOCKSTEP resources cut.o"),
        AllOf(Exits(4), Says("cannot be read")))
        << size;
  }
}

}  // namespace
}  // namespace lockstep::test
