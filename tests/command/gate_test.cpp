#include "command/suite.hpp"

namespace lockstep::test {
namespace {

using Gate = Suite;

auto is_green() {
  return AllOf(Exits(0), Not(Says("Skipped")));
}

auto is_red(const std::string& words) {
  return AllOf(Exits(8), Says(words));  // That is CTest's code for a failed test.
}

constexpr const char* doubled = "step/100/manual_time takes 100.0% more time";

TEST_F(Gate, ComparesWithTheForkPointAndOnMainWithTheCommitBefore) {
  EXPECT_THAT(in_project("gate"), AllOf(Says("Skipped"), Says("no commit before it")));
  EXPECT_THAT(in_project("check build/suite/bench --against main"),
              AllOf(Exits(0), Says("Both sides are the same commit")));
  ASSERT_THAT(in_project("git branch topic && set_to COST 0.5 && commit && git switch -q topic && "
                         "echo '// A comment.' >> suite/bench.cpp && commit"),
              Exits(0));
  EXPECT_THAT(in_project("gate"), AllOf(is_green(), Says("the fork point from main")));
  EXPECT_THAT(in_project("git switch -q main && set_to COST 1 && commit && gate"),
              AllOf(is_red(doubled), Says("the commit before")));
}

TEST_F(Gate, WhatAChangeLoosensHoldsOnlyOnceItIsMerged) {
  ASSERT_THAT(in_project("git switch -qc topic && set_to COST 2 && commit"), Exits(0));
  const std::string threshold =
      R"(printf '[[threshold]]\ncases = "step"\nvalue = "150%%"\n' > lockstep.toml)";
  for (const auto& [change, listed] : std::map<std::string, std::string>{
           {threshold, "its threshold goes from 2% to 150%"},
           {"exclude cases step", "lockstep.toml excludes it: meant"},
           {"sed -i 's/ARGS/THRESHOLD 200% ARGS/' suite/CMakeLists.txt", "from 2% to 200%"},
           {"sed -i 's/ARGS/FILTER steady ARGS/' suite/CMakeLists.txt", "no longer selects it"}}) {
    EXPECT_THAT(in_project(change + " && git add -A && gate"),
                AllOf(is_red(doubled), Says("Loosened by this change"), Says(listed)));
    ASSERT_THAT(in_project("git reset -q --hard"), Exits(0));
  }
  EXPECT_THAT(in_project(threshold + " && commit && check build/suite/bench --against main"),
              AllOf(Exits(1), Says("from 2% to 150%")));
  EXPECT_EQ(json().at("loosened").at(0).at("name"), "step/100/manual_time");
  EXPECT_THAT(
      in_project(R"(printf '[[waiver]]\ncases = "step"\nreason = "x"\nexpires = 2999-01-01\n' \
                              >> lockstep.toml && gate)"),
      AllOf(is_green(), Says("Waived")));
  EXPECT_THAT(in_project("git checkout -q . && git branch -f main && set_to COST 4 && gate"),
              AllOf(is_green(), Not(Says("Loosened"))));
}

TEST_F(Gate, ABaselineIsHeldToTheRulesOfTheMainBranch) {
  ASSERT_THAT(in_project("build && lockstep record build/suite/bench --as-built && commit && "
                         "git switch -qc topic && set_to COST 2 && exclude cases step && commit"),
              Exits(0));
  EXPECT_THAT(in_project("check build/suite/bench"), AllOf(Exits(1), Says("Loosened")));
  EXPECT_THAT(in_project("git branch -f main && check build/suite/bench"), Exits(0));
}

TEST_F(Gate, ABaselineOfResultFilesIsHeldToThoseRulesToo) {
  ASSERT_THAT(in_project(R"(printf 'name,seconds\nsolve,1\nsum,1\n' > times.csv &&
      lockstep record times.csv && commit && git switch -qc topic &&
      sed -i s/solve,1/solve,3/ times.csv && exclude cases solve && commit)"),
              Exits(0));
  EXPECT_THAT(in_project("lockstep check times.csv"), AllOf(Exits(1), Says("Loosened")));
  EXPECT_THAT(in_project("git branch -f main && lockstep check times.csv"), Exits(0));
}

TEST_F(Gate, FollowsAProgramThatIsRenamedOrMoved) {
  ASSERT_THAT(in_project("git switch -qc topic && set_to COST 2 && git mv suite perf && "
                         "sed -i s/suite/perf/ CMakeLists.txt && commit"),
              Exits(0));
  EXPECT_THAT(in_project("gate"), is_red(doubled));
  EXPECT_THAT(
      in_project(
          "sed -i 's/bench /solver /; s/NAME speed/NAME other/' perf/CMakeLists.txt && gate"),
      is_red(doubled));
  EXPECT_THAT(in_project("check build/perf/solver --against main"),
              AllOf(Exits(1), Says("where it is suite/bench")));
  EXPECT_THAT(in_project("sed -i 's/COST 2/COST 1/' perf/settings.h && gate"), is_green());
}

TEST_F(Gate, ANewProgramPassesAndALostGateNeedsALineThatNamesIt) {
  ASSERT_THAT(
      in_project("git switch -qc topic && sed 's/bench /second /; s/NAME speed/NAME more/' "
                 "suite/CMakeLists.txt > more && cat more >> suite/CMakeLists.txt && commit"),
      Exits(0));
  EXPECT_THAT(in_project("gate"), AllOf(is_green(), Says("which lacks this program")));
  EXPECT_THAT(
      in_project("git branch -f main && sed -i '/NAME more/d' suite/CMakeLists.txt && gate"),
      is_red("more: the old side has this gate for second"));
  EXPECT_THAT(in_project("exclude gate more && gate"), AllOf(is_green(), Says("Excused: more")));
}

TEST_F(Gate, AResizedOrBrokenCaseNeedsALineThatNamesIt) {
  EXPECT_THAT(in_project("set_to SIZE 128 && gate"), is_red("the new side lacks this case"));
  EXPECT_THAT(in_project("exclude cases step/100 && gate"),
              AllOf(is_green(), Says("Excused: step/100/manual_time")));
  // A crash on the main branch must not block the change that leaves the case out.
  EXPECT_THAT(
      in_project("set_to SET_UP '__builtin_trap()' && commit && exclude cases step/128 && gate"),
      AllOf(is_green(), Says("Excused: step/128/manual_time")));
}

TEST_F(Gate, NothingUnmeasuredIsGreenInSilence) {
  EXPECT_THAT(in_project("build && set_to COST 2 && ctest --test-dir build -L perf --verbose"),
              is_red("is older than"));
  EXPECT_THAT(in_project("lockstep check --command build/suite/bench --against main "
                         "--build 'cmake -B build && cmake --build build'"),
              AllOf(Exits(4), Says("is older than")));
  EXPECT_THAT(in_project(R"(set_to SET_UP 'return state.SkipWithError("no mesh")' && commit &&
                            echo >> suite/bench.cpp && gate)"),
              AllOf(Exits(0), Says("so not gated: step/100/manual_time")));
  EXPECT_THAT(in_project("sed -i 's/ARGS/FAIL_SKIPPED ARGS/' suite/CMakeLists.txt && gate"),
              is_red("the gate requires it, but it skips"));
}

}  // namespace
}  // namespace lockstep::test
