#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// What holds for one program both as it is and linked to Lockstep::worker.
// NOLINTNEXTLINE(misc-multiple-inheritance): Google Test asks for it.
class OwnMain : public CommandTest, public ::testing::WithParamInterface<std::string> {
 protected:
  static std::string program() { return "$WORKERS/own-main-" + GetParam(); }
  Finished compare(const std::string& flags) const {
    return lockstep("compare " + program() + " " + program() + " --no-explain " + flags);
  }
};

INSTANTIATE_TEST_SUITE_P(Programs, OwnMain, ::testing::Values("unlinked", "linked"),
                         [](const auto& each) { return each.param; });

TEST_P(OwnMain, EachCaseGetsAVerdictWithItsTimeAndCounters) {
  EXPECT_THAT(compare("--b-env COST=2.4"),
              AllOf(Exits(1), Says("1.00 ms  2.40 ms"), Says("GB/s 4.000 -> 1.667"),
                    Says("counters: MB 4.500"), Says("built with ")));
  EXPECT_EQ(json()["cases"].size(), 2);
  EXPECT_NEAR(ratio("scripted"), 2.4, 1e-6);
  EXPECT_NEAR(row("scripted")["new_counters"]["GB/s"], 4 / 2.4, 1e-6);
  EXPECT_EQ(verdict("with blanks (and more)"), "same");
  EXPECT_EQ(json()["sides"]["new"]["fingerprint"].dump().contains("unlinked"),
            GetParam() == "unlinked");
}

TEST_P(OwnMain, ACostThatComesLateInARunCounts) {
  EXPECT_THAT(compare("--b-env LATE=2"), Exits(1));
  EXPECT_GT(ratio("scripted"), 1.7);
}

TEST_P(OwnMain, GetsItsOwnArgumentsAndNoOthers) {
  EXPECT_THAT(compare("--args=--scale=3 --filter scripted"), AllOf(Exits(0), Says("3.00 ms")));
  EXPECT_THAT(compare("--args=--sclae=3"), AllOf(Exits(4), Says("unknown option --sclae=3")));
  EXPECT_THAT(compare("--args=--benchmark_filter=x"), AllOf(Exits(2), Says("--filter picks")));
  EXPECT_THAT(
      sh("printf '#!/bin/sh\\nexec %s \"$@\"' " + program() +
         " > script; chmod +x script; $LOCKSTEP compare script script --b-env COST=2 --no-explain"),
      Exits(1));
}

TEST_P(OwnMain, AnErrorOrACrashIsNoPass) {
  EXPECT_THAT(compare("--b-env FAULT=error"), AllOf(Exits(4), Says("the answer is wrong")));
  EXPECT_THAT(compare("--b-env FAULT=crash"), AllOf(Exits(4), Says("signal 6")));
}

TEST_P(OwnMain, ASecondCallOfRunSpecifiedBenchmarksIsRefused) {
  const char* refusal = "calls RunSpecifiedBenchmarks more than once";
  EXPECT_THAT(compare("--env FAULT=twice"), AllOf(Exits(4), Says(refusal)));
  // From outside, a second call with its own filter shows only in that it replaces the report.
  EXPECT_THAT(compare("--env FAULT=phases"),
              AllOf(Exits(4), Says(GetParam() == "linked" ? refusal : "did not run this case")));
}

TEST_P(OwnMain, CanBeRecordedAndChecked) {
  ASSERT_THAT(sh("cp " + program() + " bench && $LOCKSTEP record bench"), Exits(0));
  EXPECT_THAT(lockstep("check bench"), Exits(0));
  EXPECT_THAT(lockstep("check bench --b-env COST=1.1 --no-explain"), Exits(1));
  EXPECT_NEAR(ratio("scripted"), 1.1, 1e-6);
}

TEST_P(OwnMain, RunsAloneAsBefore) {
  EXPECT_THAT(sh(program() + " --scale=2"),
              AllOf(Exits(0), Says("2000000 ns"), Says("owner: the program"), Says("done")));
}

using Unlinked = CommandTest;

TEST_F(Unlinked, CanBeComparedWithTheCommitThatLinksIt) {
  EXPECT_THAT(lockstep("compare $WORKERS/own-main-unlinked $WORKERS/own-main-linked"),
              AllOf(Exits(0), Not(Says("Placement was not varied")), Not(Says("What differs"))));
}

TEST_F(Unlinked, AnyOtherProgramIsRefused) {
  EXPECT_THAT(lockstep("compare /bin/true /bin/true"), AllOf(Exits(4), Says("use --command")));
}

using TimedMoved = CommandTest;

TEST_F(TimedMoved, CodeThatHasOnlyMovedLeadsTheReport) {
  ASSERT_THAT(sh("cp $BIN/moved-0 $BIN/moved-32 ."), Exits(0));
  EXPECT_THAT(
      lockstep("compare ./moved-0 ./moved-32 --env BENCHMARK_MIN_TIME=0.05"),
      AllOf(Exits(1),
            Says("slower: the code that is slower in loop is identical, and has only moved."),
            Says("from byte 0 to byte 32"), Says("it is in no CMake build folder")));
}

TEST_F(TimedMoved, AnUnlinkedProgramInItsBuildFolderIsMeasuredOverPlacements) {
  EXPECT_THAT(
      lockstep("compare $BIN/moved-0 $BIN/moved-32 --env BENCHMARK_MIN_TIME=0.05 --budget 20s"),
      AllOf(::testing::AnyOf(Exits(0), Exits(3)), Says("as built +")));
  EXPECT_NEAR(ratio("loop"), 1, 0.25);
}

}  // namespace
}  // namespace lockstep::test
