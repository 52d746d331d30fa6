// GPU resources in runs that are timed.

#include "gpu/capture/record.hpp"
#include "gpu/fixture.hpp"

namespace lockstep::test {
namespace {

class Carried : public Gpu {
 protected:
  /// Makes a copy of the worker that claims one kernel.
  void make(const std::string& worker, int registers, int spills) const {
    capture::CompiledKernel kernel;
    kernel.symbol =
        "void Kokkos::Impl::cuda_parallel_launch_local_memory<Kokkos::Impl::ParallelFor<"
        "md::Force, Kokkos::RangePolicy<>, Kokkos::Cuda> >()";
    kernel.arch = "sm_86";
    kernel.registers = registers;
    kernel.spill_store_bytes = spills;
    kernel.threads_per_multiprocessor = 1536;
    kernel.residency = {{12, "registers"}, {6, "registers"}, {4, "registers"}, {3, "registers"}};
    capture::CaptureRecord record;
    record.toolkit = "13.0.88";
    record.kokkos_version = 40701;
    record.kernels = {kernel};
    scratch_.write("record", encode(record));
    ASSERT_THAT(sh("objcopy --add-section .lockstep.resources=record $BIN/gpu-worker " + worker),
                Exits(0));
  }
};

TEST_F(Carried, SpillsFailATimedGateAndRegistersOnlyExplain) {
  make("old", 160, 0);
  make("spills", 160, 24);
  make("hungrier", 168, 0);
  EXPECT_THAT(
      on_gpu("compare old spills --filter plain"),
      AllOf(Exits(1), Says("slower: md::Force spills 24 bytes"), Not(Says("Nothing was timed"))));
  EXPECT_EQ(verdict("plain"), "same");
  EXPECT_THAT(on_gpu("compare old hungrier --filter plain"),
              AllOf(Exits(0), Says("likely cause"), Says("160 -> 168")));
}

TEST_F(Carried, ABaselineFromAGpuGatesAMachineWithout) {
  make("old", 160, 0);
  make("spills", 160, 24);
  ASSERT_THAT(on_gpu("record old --filter plain"), Exits(0));
  EXPECT_EQ(json().at("fingerprint").at("software").at("cuda.toolkit"), "13.0.88");
  EXPECT_THAT(lockstep("check old --resources-only"), AllOf(Exits(0), Not(Says("->"))));
  EXPECT_THAT(lockstep("check spills --resources-only"), Exits(1));

  EXPECT_THAT(on_gpu("check spills --filter plain"), AllOf(Exits(1), Says("kept on")));
  EXPECT_EQ(verdict("md::Force", "static"), "slower");
}

TEST_F(Carried, ARankingShowsThemAndHoldsThemAgainstTheRuntime) {
  make("right", 160, 0);
  make("wrong", 168, 0);
  EXPECT_THAT(on_gpu("run right --filter stepped/ --budget 1ms"),
              AllOf(Exits(0), Says("25% (registers)"), Says("runtime confirms"),
                    Says("After only 1 round"), Not(Says("Warning"))));
  EXPECT_EQ(row("stepped/bounds:default").at("kernel").at("registers"), 160);
  EXPECT_THAT(on_gpu("run right --filter stepped/ --budget 1ms --env AT_LAUNCH=0.125"),
              AllOf(Says("launched at 12.5% occupancy, not the 25.0%"), Not(Says("confirms"))));
  EXPECT_THAT(on_gpu("run wrong --filter stepped/ --budget 1ms"),
              Says("was predicted to have 168 registers"));
}

}  // namespace
}  // namespace lockstep::test
