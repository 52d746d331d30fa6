#include "command/fixture.hpp"
#include "helpers/case_counts.hpp"

namespace lockstep::test {
namespace {

bool has_mpi() {
  return !std::string_view(MPIEXEC).empty();
}

/// Two ranks where there is MPI, else one.
std::string ranks() {
  return has_mpi() ? " --launcher '" MPIEXEC " -n 2' --env OMP_NUM_THREADS=1 " : " ";
}

class Kernels : public CommandTest {
 protected:
  /// The threshold and the plants are far beyond any noise.
  Finished against_planted(const std::string& plant) const {
    return lockstep(
        "compare --no-explain $KERNELS $PLANTED --filter atoms:4096 --threshold 30% --budget 200s" +
        ranks() + "--b-env " + plant);
  }
};

using TimedKernels = Kernels;

TEST_F(Kernels, EveryCaseRunsAndReportsItsPhases) {
  ASSERT_THAT(lockstep("run $KERNELS --filter='-primitives/|mpi/' --budget 1s" + ranks()),
              AllOf(Exits(0), Says("timesteps/s")));
  EXPECT_EQ(json()["cases"].size(), 14);
  EXPECT_EQ(json()["fingerprint"]["shape"]["ranks_per_node"], has_mpi() ? 2 : 1);
  EXPECT_EQ(json()["fingerprint"]["software"].contains("mpi"), has_mpi());
  for (const char* phase : {"force", "neighbor", "communication", "integration"}) {
    EXPECT_GT(row("tersoff/atoms:32768")["phases"].at(phase), 0);
  }
  for (const char* phase : {"pack", "exchange", "unpack", "stencil"}) {
    EXPECT_GT(row("halo/")["phases"].at(phase), 0);
  }
}

TEST_F(Kernels, EveryPrimitiveRunsAndEachCaseIsNamedForItsFolder) {
  ASSERT_THAT(lockstep("run $KERNELS --filter primitives/ --budget 1ms"), Exits(0));
  EXPECT_GE(json()["cases"].size(), 34);
  ASSERT_THAT(lockstep("compare $KERNELS $KERNELS --filter primitives/fence --budget 1ms"),
              Exits(3));
  EXPECT_EQ(row("primitives/fence").at("threshold"), 0.02);
  EXPECT_THAT(sh("$LOCKSTEP list $KERNELS --large > all && cut -d/ -f1 all | sort -u | "
                 "(cd " SOURCE_DIR "/kernels && xargs ls -d)"),
              AllOf(Exits(0), Says("tersoff")));
}

TEST_F(Kernels, StagedBuffersGiveRightAnswersAndAreReported) {
  if (!has_mpi()) GTEST_SKIP() << "built without MPI";
  const std::string cases = " --filter 'atoms:4096|cells:16/.*:26/' --budget 1ms" + ranks();
  EXPECT_THAT(lockstep("run $KERNELS" + cases), Says("direct in 2 cases, staged in 1 case"));
  EXPECT_THAT(lockstep("compare $KERNELS $KERNELS --b-env LOCKSTEP_GPU_AWARE_MPI=0" + cases),
              AllOf(Exits(3), Says("Buffers for MPI: staged in 3 cases"),
                    Says("differently in 2 cases: direct on the old side, staged on the new")));
  EXPECT_THAT(sh("LOCKSTEP_GPU_AWARE_MPI=maybe $KERNELS"), AllOf(Exits(2), Says("takes 1 or 0")));
}

TEST_F(Kernels, EveryAtomsForceCanBeHeldAgainstTheReference) {
  const std::string run = " --filter atoms:4096 --budget 1ms --env LOCKSTEP_TERSOFF_CHECK_ALL=1";
  ASSERT_THAT(lockstep("run $KERNELS" + run), Exits(0));
  const double error =
      std::stod(row("tersoff").at("attributes").at("force_error").get<std::string>());
  EXPECT_THAT(error, AllOf(::testing::Gt(0), ::testing::Lt(1e-6)));
  EXPECT_THAT(lockstep("run $PLANTED --env PLANT_WRONG_ANSWER=1" + run), Exits(4));
}

TEST_F(Kernels, LargeCasesNeedTheirFlag) {
  if (has_mpi()) {
    EXPECT_EQ(sh(count_cases).output, case_counts);
  }
  EXPECT_THAT(lockstep("list $KERNELS --filter 512000"), AllOf(Exits(2), Says("--large")));
  EXPECT_EQ(lockstep("list $KERNELS --filter 512000 --large").output,
            "tersoff/atoms:512000/bounds:default\n");
  EXPECT_THAT(sh("$KERNELS --benchmark_list_tests"), Not(Says("512000")));
  EXPECT_THAT(sh("$KERNELS --benchmark_list_tests --large"), Says("512000"));
}

TEST_F(Kernels, RunAloneUnderGoogleBenchmark) {
  EXPECT_THAT(sh(std::string("OMP_NUM_THREADS=1 ") + (has_mpi() ? MPIEXEC " -n 2" : "") +
                 " $KERNELS --benchmark_filter=atoms:4096 --benchmark_out=out.json"),
              Exits(0));
  ASSERT_EQ(json()["benchmarks"].size(), 1);
  EXPECT_GT(json()["benchmarks"][0].at("timesteps_per_second"), 0);
}

TEST_F(TimedKernels, ExtraForceWorkIsSlower) {
  EXPECT_THAT(against_planted("PLANT_FORCE=2"), AllOf(Exits(1), Says("planted +")));
}

// One step in twenty is slow. The median step has not changed at all.
TEST_F(TimedKernels, ACostlyRebuildIsSlower) {
  EXPECT_THAT(against_planted("PLANT_REBUILD=100"), Exits(1));
}

TEST_F(Kernels, AFastWrongAnswerFails) {
  EXPECT_THAT(against_planted("PLANT_WRONG_ANSWER=1"), AllOf(Exits(4), Says("wrong answer")));
}

TEST_F(Kernels, ReadAPotentialFile) {
  const std::string run =
      "run $KERNELS --filter 4096 --budget 1ms --env LOCKSTEP_TERSOFF_FILE=C.tersoff";
  // Carbon, from J. Tersoff, Phys. Rev. B 39, 5566 (1989).
  scratch_.write("C.tersoff",
                 "C C C 3 1 0 38049 4.3484 -0.57058 0.72751 1.5724e-7 2.2119 346.7\n"
                 "1.95 0.15 3.4879 1393.6\n");
  EXPECT_THAT(lockstep(run), Exits(0));
  EXPECT_EQ(row("tersoff/atoms:4096/potential:C/")["attributes"]["lattice_constant"], "3.570000");
  scratch_.write("C.tersoff", "\nC C C 3 1 O");
  EXPECT_THAT(lockstep(run), AllOf(Exits(4), Says("C.tersoff:2: lambda3 of C C C")));
}

// With the harness stopped, every side is a waiting side. Spinning would cost 100 ticks a thread.
// The stop can fall when only some ranks have been told of a turn, and those rightly spin in its
// barrier, so the middle one of three tries counts.
TEST_F(Kernels, AWaitingSideUsesNoCpu) {
  for (const std::string& shape : {ranks(), std::string(" --env OMP_NUM_THREADS=2")}) {
    const Finished done =
        sh("TRACER=$PWD $LOCKSTEP compare $KERNELS $KERNELS --filter cells:16 --threshold 0.001% "
           "--env OMP_WAIT_POLICY=active" +
           shape + R"sh( 2>log &
      trap 'kill -CONT $!; kill $!; wait' EXIT
      ticks() { for pid in $(traced); do cat /proc/$pid/stat; done | awk '{n += $14 + $15} END {print n}'; }
      rm -f ticks
      await 'grep -q round log' || exit 90
      for _ in $(seq 12); do
        kill -STOP $!; sleep 1
        if [ $(traced | wc -l) -ge 5 ]; then
          before=$(ticks); sleep 1; echo $(($(ticks) - before)) >> ticks
          [ $(wc -l < ticks) = 3 ] && break
        fi
        kill -CONT $!; sleep 0.2
      done
      [ $(wc -l < ticks) = 3 ] && sort -n ticks | sed -n 2p > middle)sh");
    ASSERT_THAT(done, Exits(0));
    EXPECT_LE(std::stoi(scratch_.read("middle")), 5) << shape;
  }
}

TEST_F(Kernels, AKillLeavesNoRankRunningOrStopped) {
  EXPECT_THAT(
      sh("TRACER=$PWD $LOCKSTEP compare $KERNELS $KERNELS --filter halo/ --threshold 0.001%" +
         ranks() +
         R"sh( 2>log &
      await 'grep -q round log' || exit 90
      for pid in $(traced); do
        readlink /proc/$pid/exe | grep -q '/lockstep-kernels$' && kill -STOP $pid && echo stopped && break
      done
      kill -KILL $!
      await '[ -z "$(traced)" ]')sh"),
      AllOf(Exits(0), Says("stopped")));
}

}  // namespace
}  // namespace lockstep::test
