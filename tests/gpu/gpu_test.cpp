#include "gpu/fixture.hpp"

namespace lockstep::test {
namespace {

using TimedGpu = Gpu;

TEST_F(Gpu, NoneGivesOneLineAnd77) {
  for (const char* command : {"$GPU", "$LOCKSTEP run $GPU", "$LOCKSTEP compare $GPU $GPU",
                              "$LOCKSTEP record $GPU", "$LOCKSTEP check $GPU"}) {
    const Finished finished = with("cuda", std::string("GPUS=0 ") + command);
    EXPECT_THAT(finished,
                AllOf(Exits(77), Says("needs an NVIDIA GPU"), Says("CUDA_ERROR_NO_DEVICE")));
    EXPECT_EQ(split(finished.output, '\n').size(), 1) << finished.output;
  }
  EXPECT_THAT(with("cuda", "GPUS=0 $LOCKSTEP list $GPU"), AllOf(Exits(0), Says("driver/launch")));
}

TEST_F(Gpu, ABrokenDriverIsAFailureAndNoSkip) {
  for (const char* command : {"$GPU", "$LOCKSTEP check $GPU"}) {
    EXPECT_THAT(with("cuda", std::string("MISMATCH=1 ") + command),
                AllOf(Exits(4), Says("driver")));
  }
  scratch_.write("worker", "#!/bin/sh\necho cudaErrorInsufficientDriver >&2; exit 1\n");
  EXPECT_THAT(with("cuda", "chmod +x worker; $LOCKSTEP run ./worker"), Exits(4));
}

TEST_F(Gpu, AWorkerThatDiesForWantOfOneGives77Too) {
  for (const char* last_words :
       {"w: error while loading shared libraries: libcuda.so.1: cannot open shared object file",
        "cudaGetDeviceCount(&count) error( cudaErrorInsufficientDriver): CUDA driver version"}) {
    scratch_.write("worker", "#!/bin/sh\necho '" + std::string(last_words) + "' >&2; exit 127\n");
    EXPECT_THAT(sh("chmod +x worker; $LOCKSTEP run ./worker"),
                AllOf(Exits(77), Says("needs an NVIDIA GPU")));
  }
}

TEST_F(Gpu, ACrashIsNotExcusedByMpisWarningThatThereIsNone) {
  scratch_.write("worker",
                 "#!/bin/sh\necho 'libcuda.so.1: cannot open shared object file'\n"
                 "echo 'UCX WARN no CUDA-capable device is detected'; exit 1\n");
  EXPECT_THAT(sh("chmod +x worker; $LOCKSTEP run ./worker"), Exits(4));
}

TEST_F(Gpu, TheFingerprintHasTheDriverThatWasLoaded) {
  ASSERT_THAT(on_gpu("run $GPU --filter plain"), AllOf(Exits(0), Not(Says("Note"))));
  const auto print = json().at("fingerprint");
  EXPECT_EQ(print.at("hardware").at("gpu"), "Stand-in GPU");
  EXPECT_EQ(print.at("software").at("gpu.driver"), "580.95.05");
  EXPECT_EQ(print.at("software").at("gpu.driver_api"), "13.1");
  EXPECT_EQ(print.at("software").at("gpu.libcuda"),
            fs::canonical(BUILD_DIR "/tests/gpu/cuda/libcuda.so.580.95.05").string());

  EXPECT_THAT(with("cuda", "$LOCKSTEP run $GPU --filter plain"),
              AllOf(Exits(0), Says("throttling would have gone unseen")));
}

TEST_F(Gpu, EveryDriverCaseRunsAndItsKernelAssembles) {
  ASSERT_THAT(on_gpu("run $GPU --filter driver/ --budget 1ms --env PTX_FILE=count.ptx"), Exits(0));
  const auto cases = json().at("cases");
  EXPECT_EQ(cases.size(), 17);
  for (const auto& each : cases) EXPECT_EQ(each.at("status"), "measured") << each;
  EXPECT_THAT(sh(CUDA_BIN_DIR "/ptxas -arch sm_90 count.ptx"), Exits(0));
}

TEST_F(TimedGpu, ANewDriverWithSlowQueriesIsCaught) {
  const std::string queries = " $GPU --filter Attributes/memory:host --env QUERY_US=";
  ASSERT_THAT(on_gpu("record" + queries + "2"), Exits(0));
  EXPECT_THAT(
      on_gpu("check" + queries +
             "20 --budget 5s --env DRIVER=590.10.01 --a-env QUERY_US=20 --a-env DRIVER=590.10.01"),
      AllOf(Exits(1), Says("gpu.driver: 580.95.05 -> 590.10.01")));
  EXPECT_EQ(verdict("driver/cuPointerGetAttributes", "stored"), "slower");
}

TEST_F(Gpu, TurnsWaitForTheDeviceAndItsFaultsFailThem) {
  EXPECT_THAT(on_gpu("run $GPU --filter stepped/bounds:default"), Exits(0));
  for (const std::string name : {"plain", "stepped"}) {
    EXPECT_THAT(on_gpu("run $GPU --env GPU_FAULT=1 --filter " + name),
                AllOf(Exits(4), Says("CUDA_ERROR_ILLEGAL_ADDRESS")));
  }
}

TEST_F(TimedGpu, APlainLoopsClockWaitsForItsKernels) {
  ASSERT_THAT(on_gpu("compare $GPU $GPU --filter 'loop|plain' --threshold 20% --no-explain --a-env "
                     "KERNEL_US=500 --b-env KERNEL_US=1000"),
              Exits(1));
  EXPECT_NEAR(ratio("loop"), 2, 0.3);
  EXPECT_NEAR(ratio("plain"), 2 / 1.5, 0.2);  // On top of the 1 ms that it reports.
}

TEST_F(Gpu, AColdCacheIsFlushedBeforeEveryStep) {
  ASSERT_THAT(on_gpu("run $GPU --filter stepped/bounds:default --budget 1ms --env GPU_LOG=warm"),
              Exits(0));
  EXPECT_THAT(scratch_.read("warm"), AllOf(HasSubstr("wrote 1\nstep\n"), Not(HasSubstr("4096"))));

  ASSERT_THAT(on_gpu("run $GPU --filter 'stepped/bounds:default|plain' --budget 1ms --env "
                     "GPU_LOG=cold --cold-cache --as-built"),
              AllOf(Exits(0), Says("with a cold cache")));
  EXPECT_THAT(scratch_.read("cold"), HasSubstr("step"));
  EXPECT_EQ(replace_all(scratch_.read("cold"), "wrote 4096\nstep\n", ""),
            "step\n");  // The first is set-up.
  EXPECT_EQ(row("plain").at("status"), "skipped");
  EXPECT_THAT(lockstep("run $SCRIPTED --cold-cache"), AllOf(Exits(2), Says("uses none")));
}

TEST_F(Gpu, ThrottledTurnsAreDroppedAndCounted) {
  const std::string compare = "compare $GPU $GPU --filter plain --b-env ";
  ASSERT_THAT(on_gpu(compare + "CLOCK_BITS=0x44 --env EVERY=9"),
              AllOf(Exits(0), Says("dropped because the GPU was throttled (power cap, heat)")));
  EXPECT_GT(row("plain").at("throttled_turns"), 0);

  // An idle GPU, and clocks that were set on purpose.
  ASSERT_THAT(on_gpu(compare + "CLOCK_BITS=0x103"), AllOf(Exits(0), Not(Says("throttled"))));
  EXPECT_EQ(row("plain").at("throttled_turns"), 0);

  EXPECT_THAT(on_gpu(compare + "CLOCK_BITS=0x8"),
              AllOf(Exits(4), Says("stayed throttled (hardware slowdown)")));
  EXPECT_THAT(on_gpu(compare + "CLOCK_BITS=0x8 --keep-throttled"), Exits(0));
}

TEST_F(Gpu, ASideThatLosesItToTheOtherIsNeverTimedWithoutIt) {
  on_gpu("compare $GPU $GPU --filter tuned/bounds:default --budget 1s --env EXCLUSIVE=lock");
  EXPECT_EQ(json().at("alternated"), true);
}

TEST_F(Gpu, OnlyStrangersOnTheGpuAreAWarning) {
  EXPECT_THAT(on_gpu("compare $GPU $GPU --filter plain"), AllOf(Exits(0), Not(Says("Warning"))));
  EXPECT_THAT(on_gpu("compare $GPU $GPU --filter plain --env STRANGERS=2"),
              AllOf(Exits(0), Says("Warning: 2 other processes used GPU 0000:00:00.0")));
}

TEST_F(Gpu, EachRankGetsItsOwn) {
  if (std::string_view(MPIEXEC).empty()) GTEST_SKIP() << "built without MPI";
  const std::string run = "run $GPU-mpi --filter plain --budget 1ms --launcher '" MPIEXEC " -n 3' ";
  ASSERT_THAT(on_gpu(run + "--env GPUS=4"), AllOf(Exits(0), Not(Says("GPU"))));
  // On a busy machine, the set-up may be pointed out.
  for (const auto notes = json().at("notes"); const auto& note : notes)
    EXPECT_THAT(note.dump(), HasSubstr("Set-up took"));
  EXPECT_EQ(sh("cat rank-*").output, "0 unset\n1 1\n2 2\n");

  ASSERT_THAT(on_gpu(run + "--env GPUS=2 --env KOKKOS_MAP_DEVICE_ID_BY=random"),
              AllOf(Exits(0), Says("Up to 2 ranks share one GPU"), Not(Says("Warning"))));
  EXPECT_EQ(sh("cat rank-*").output, "0 unset\n1 unset\n0 unset\n");

  EXPECT_THAT(on_gpu(run + "--env GPUS=3 --env MIG=1"),
              AllOf(Exits(0), Not(Says("share one GPU")),
                    Says("other processes on the GPU would have gone unseen")));
}

TEST_F(Gpu, TheGpuCheckReportsWhatPassedAndWhatDidNot) {
  // This worker has the driver cases, but none of the others.
  EXPECT_THAT(with("cuda nvml", "ln -s $LOCKSTEP lockstep; ln -s $GPU lockstep-kernels;" SOURCE_DIR
                                "/ci/gpu-check ."),
              Exits(1));
  EXPECT_THAT(
      scratch_.read("gpu-check.md"),
      AllOf(HasSubstr("latencies | passed"), HasSubstr("580.95.05"), HasSubstr("driver/launch"),
            HasSubstr("host's | FAILED"), HasSubstr("configuration | FAILED")));
}

TEST_F(Gpu, AGpuCheckThatIsStoppedKeepsWhatItFound) {
  // This command stops its whole process group, as a batch system does when the time is up.
  scratch_.write("lockstep", "#!/bin/sh\necho half way\nkill 0\n");
  sh("chmod +x lockstep; cp lockstep lockstep-kernels; setsid -w " SOURCE_DIR "/ci/gpu-check .");
  EXPECT_THAT(scratch_.read("gpu-check.md"),
              AllOf(HasSubstr("latencies | STOPPED"), HasSubstr("half way")));
}

TEST_F(Gpu, RunRanksTheConfigurations) {
  ASSERT_THAT(on_gpu("run $GPU --filter tuned"), AllOf(Exits(0), Says("tied for best")));
  const auto ranked = json().at("rankings").at(0).at("cases");
  ASSERT_EQ(ranked.size(), 3);
  EXPECT_EQ(ranked[0].at("name"), "tuned/bounds:256x3/manual_time");
  EXPECT_EQ(ranked[1].at("tied_for_best"), true);
  EXPECT_EQ(ranked[2].at("tied_for_best"), false);
  EXPECT_NEAR(ranked[2].at("cost_ratio"), 1.57, 1e-3);
}

}  // namespace
}  // namespace lockstep::test
