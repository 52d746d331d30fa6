#include "command/project.hpp"

namespace lockstep::test {
namespace {

TEST_F(Project, TheKeptWorkerKeepsItsOwnLibraries) {
  EXPECT_THAT(in_project("lockstep record build/bench && slow_down && lockstep check build/bench"),
              AllOf(Exits(1), Says("kept on"), Says("library.libcost.so")));
  EXPECT_NEAR(ratio("work"), 2, 1e-9);
  EXPECT_TRUE(json()["system_changes"].empty());
  EXPECT_THAT(in_project("cat baselines/*"), Says("\"compiler\": \""));
}

TEST_F(Project, AFreshCloneRebuildsTheRecordedCommitWithItsOptions) {
  ASSERT_THAT(
      in_project("configure -DFACTOR=2 && build && lockstep record build/bench && slow_down"),
      Exits(0));
  ASSERT_THAT(sh("rm -r cache && git clone -q --depth 1 file://$PWD/project clone"), Exits(0));
  const Finished shallow = in_project("configure && build && lockstep check build/bench", "clone");
  ASSERT_THAT(shallow, AllOf(Exits(4), Says("shallow clone"), Says("Fetch it with: ")));

  const std::string advice = shallow.output.substr(shallow.output.find("Fetch it with: ") + 15);
  ASSERT_THAT(sh(split(advice, '\n').front()), Exits(0));
  EXPECT_THAT(in_project("lockstep check build/bench", "clone"),
              AllOf(Exits(0), Says("building bench"), Says("rebuilt from commit")));
  EXPECT_NEAR(ratio("work"), 1, 1e-9);  // 0.01 x 2 then, 0.02 x 1 now.
  EXPECT_THAT(in_project("lockstep check build/bench", "clone"), Not(Says("building bench")));
}

TEST_F(Project, ARebuildWithAnotherKokkosIsNotTheBaseline) {
  EXPECT_THAT(in_project("lockstep record build/bench && rm -r ../cache && "
                         "INSTALLED_KOKKOS=5.0 lockstep check build/bench"),
              AllOf(Exits(4), Says("kokkos.version '5.0'")));
  EXPECT_THAT(in_project("lockstep check build/bench"), Exits(0));
}

TEST_F(Project, ADirtyTreeIsNotRebuilt) {
  EXPECT_THAT(in_project("echo >> bench.cpp && lockstep record build/bench && rm -r ../cache && "
                         "lockstep check build/bench"),
              AllOf(Exits(4), Says("uncommitted changes")));
}

TEST_F(Project, AgainstNeedsNoBaselineAndTouchesNothing) {
  const std::string state = "git status --short; git for-each-ref; cksum .git/index cost.txt";
  ASSERT_THAT(in_project("slow_down && echo >> bench.cpp && build"), Exits(0));
  const std::string before = in_project(state).output;
  // As in a git hook.
  EXPECT_THAT(
      in_project("GIT_INDEX_FILE=$PWD/.git/index lockstep check build/bench --against HEAD~1"),
      Exits(1));
  EXPECT_NEAR(ratio("work"), 2, 1e-9);
  EXPECT_EQ(in_project(state).output, before);

  EXPECT_THAT(in_project("export CMAKE_GENERATOR=\"$generator\"; lockstep check build/bench "
                         "--against HEAD --worker out/bench --build "
                         "\"cmake -S {checkout} -B out -DFACTOR=4 -DCMAKE_PREFIX_PATH=$top/prefix "
                         "&& cmake --build out\""),
              Exits(0));
  EXPECT_NEAR(ratio("work"), 0.25, 1e-9);
  EXPECT_THAT(in_project("lockstep check build/bench --against HEAD --build 'echo oops; false'"),
              AllOf(Exits(4), Says("did not build"), Says("| oops")));
  EXPECT_THAT(in_project("lockstep check build/bench --against nonesuch"),
              AllOf(Exits(2), Says("fetch origin")));
}

TEST_F(Project, TheOldSideIsBuiltOnOneNodeAndMeasuredOnAnother) {
  ASSERT_THAT(in_project("lockstep record build/bench && rm -r ../cache && slow_down"), Exits(0));
  EXPECT_THAT(in_project("lockstep check build/bench --against HEAD~ --no-build"),
              AllOf(Exits(4), Says("--build-only")));
  // No worker is started, so the launcher need not be there.
  EXPECT_THAT(in_project("lockstep check build/bench --build-only --launcher no-such-srun"),
              AllOf(Exits(0), Says("building bench")));
  EXPECT_THAT(in_project("lockstep check build/bench --no-build"),
              AllOf(Exits(1), Says("rebuilt from commit"), Not(Says("building"))));
}

TEST_F(Project, UnderGitBisectAStaleWorkerIsNeverMeasured) {
  const std::string check = " && lockstep check build/bench --git-bisect";
  EXPECT_THAT(in_project("lockstep record build/bench && echo 0.02 > cost.txt" + check), Exits(1));
  EXPECT_THAT(in_project("echo oops > cost.txt" + check), AllOf(Exits(125), Says("did not build")));
}

TEST_F(Project, CTestShowsEachOutcomeForWhatItIs) {
  const auto gate = [&](const std::string& options) {
    return in_project("configure -DLOCKSTEP_REQUIRE_BASELINE=0 -DLOCKSTEP_FAIL_UNDECIDED=0 " +
                      options + " && ctest --test-dir build -L perf --no-tests=error");
  };
  const auto skipped = AllOf(Exits(0), Says("***Skipped"));
  const auto failed = AllOf(Exits(8), Says("***Failed"));
  EXPECT_THAT(gate(""), skipped);
  EXPECT_THAT(gate("-DLOCKSTEP_FAIL_UNDECIDED=1"), skipped);
  EXPECT_THAT(gate("-DLOCKSTEP_REQUIRE_BASELINE=1"), failed);
  ASSERT_THAT(in_project("build --target record-gate"), Exits(0));
  EXPECT_THAT(gate(""), AllOf(Exits(0), Says("Passed")));
  EXPECT_THAT(gate("-DBUDGET=1ms"), failed);  // It is not verified.
  // This is too near the threshold to be decided, and far below the ceiling.
  const std::string near = "-DBUDGET=2s -DGATE_ARGS=--b-env=SCALE=1.0199 ";
  EXPECT_THAT(gate(near), skipped);
  EXPECT_THAT(gate(near + "-DLOCKSTEP_REQUIRE_BASELINE=1"), skipped);
  EXPECT_THAT(gate(near + "-DLOCKSTEP_FAIL_UNDECIDED=1"), failed);
  EXPECT_THAT(gate(near + "-DLOCKSTEP_FAIL_UNDECIDED=1 -DLOCKSTEP_REQUIRE_BASELINE=1"), failed);
  ASSERT_THAT(in_project("configure -DGATE_ARGS="), Exits(0));
  ASSERT_THAT(in_project("slow_down"), Exits(0));
  EXPECT_THAT(gate(""), failed);
  EXPECT_THAT(scratch_.read("project/build/gate.html"), HasSubstr("100.0% more time"));
  scratch_.write("project/lockstep.toml",
                 "[[waiver]]\ncases = 'work'\nreason = 'x'\nexpires = 2999-01-01");
  EXPECT_THAT(in_project("build && ctest --test-dir build --verbose"),
              AllOf(Exits(0), Says("<CTestMeasurement")));
}

}  // namespace
}  // namespace lockstep::test
