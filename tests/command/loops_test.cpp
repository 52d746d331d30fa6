#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// Lockstep times what the program in workers/loops.cpp times when it runs alone.
class Loops : public CommandTest {
 protected:
  static std::string pair(const std::string& kind) {
    return " compare --no-explain $WORKERS/loops-" + kind + " $WORKERS/loops-" + kind +
           " --env BENCHMARK_MIN_TIME=0.05 ";
  }

  Finished compare(const std::string& flags, const std::string& kind = "linked") const {
    return lockstep(pair(kind) + flags);
  }
};

TEST_F(Loops, RunLongEnoughWhateverTheyDeclare) {
  EXPECT_THAT(
      compare("--filter '^(min_time|threads|aggregates|display)' --b-env COST=2 --timeout 20s"),
      Exits(1));
  for (const char* name : {"min_time", "threads", "aggregates", "display"})
    EXPECT_NEAR(ratio(name), 2, 0.1) << name;
  EXPECT_NEAR(row("aggregates").at("old"), 1e-6, 1e-7);
  EXPECT_NEAR(row("threads").at("old"), 1e-6 / 16, 1e-8);
}

TEST_F(Loops, OneDelayDoesNotShortenTheirTurns) {
  EXPECT_THAT(compare("--filter ^delayed --b-env COST=2"), Exits(1));
  EXPECT_NEAR(row("delayed").at("old"), 1e-6, 1e-7);
}

TEST_F(Loops, AFirstCallCountsWhereTheProgramTimesIt) {
  for (const char* kind : {"linked", "unlinked"}) {
    EXPECT_THAT(compare("--filter ^first --b-env COST=3", kind), Exits(1));
    EXPECT_NEAR(ratio("first_call"), 3, 1e-3) << kind;
    EXPECT_NEAR(row("first_call").at("old"), 0.011, 1e-6) << kind;
  }
  compare("--filter ^first_run --b-env COST=3");
  EXPECT_NEAR(ratio("first_run"), 2, 1e-3);  // 33 + 11 ms against 11 + 11.
}

TEST_F(Loops, TenLongIterationsAreTimedInUnderFiveRunsOfThem) {
  for (const char* kind : {"linked", "unlinked"}) {
    SCOPED_TRACE(kind);
    for (const auto& [cost, expected] : {std::pair("1", "same"), {"1.03", "slower"}}) {
      const std::string command =
          "LOCKSTEP_TIME_ALL=0 $LOCKSTEP" + pair(kind) +
          "--json out.json --filter ^ten_steps/even --env STEPS=$PWD/steps --b-env COST=" + cost;
      sh(command);  // This takes each side's footprint, which is one run more.
      scratch_.write("steps", "");
      sh(command);
      EXPECT_EQ(verdict("ten_steps/even"), expected);
      EXPECT_NEAR(row("ten_steps/even").at("old"), 0.2, 1e-6);
      EXPECT_LE(scratch_.read("steps").size(), 50);
    }
  }
}

TEST_F(Loops, ShortRoundsStillJudgeTheWholeOfAFixedRun) {
  for (const char* kind : {"linked", "unlinked"}) {
    SCOPED_TRACE(kind);
    for (const double cost : {1.5, 4.0}) {
      compare("--filter '^ten_steps/(first|last)' --b-env COST=" + std::to_string(cost), kind);
      for (const char* name : {"ten_steps/first", "ten_steps/last"}) {
        EXPECT_EQ(verdict(name), "slower") << name;
        EXPECT_NEAR(ratio(name), (9 + cost) / 10, 1e-3) << name;
      }
    }
    compare("--filter ^ten_steps/first --b-env COST=1.08", kind);
    EXPECT_EQ(verdict("ten_steps/first"), "same");

    EXPECT_THAT(compare("--filter '^(ten_steps/cold|needs_ten_steps)'", kind), Exits(0));
    EXPECT_NEAR(row("ten_steps/cold").at("old"), 0.24, 1e-6);
    EXPECT_EQ(verdict("needs_ten_steps"), "same");
  }
}

TEST_F(Loops, TheRateCountsWhereTheItemsHaveChanged) {
  for (const char* kind : {"linked", "unlinked"}) {
    EXPECT_THAT(compare("--filter ^items --b-env CELLS=50", kind),
                AllOf(Exits(1), Says("100.0% more time for each item"), Says("100 to 50 items")));
    EXPECT_NEAR(row("items").at("new"), 1e-4, 1e-7);
    EXPECT_THAT(compare("--filter ^items --b-env CELLS=200 --b-env COST=2", kind), Exits(0));
    EXPECT_EQ(verdict("items"), "same");
    EXPECT_THAT(compare("--filter ^miscounted --b-env COST=2", kind), Exits(1));
    EXPECT_NEAR(ratio("miscounted"), 2, 1e-3);
  }
}

TEST_F(Loops, ACaseIsMeasuredAfterThoseThatItDependsOn) {
  for (const char* kind : {"linked", "unlinked"}) {
    EXPECT_THAT(
        compare("--filter '^(fill|query)' --b-env COST=1.05 --threshold 1% --budget 100s", kind),
        Exits(1));
    EXPECT_NEAR(ratio("query"), 1.05, 1e-3) << kind;
    EXPECT_NEAR(row("query").at("old"), 1e-3, 1e-5) << kind;
  }
}

TEST_F(Loops, ASmallSlowdownThatShowsOnlyAfterAnotherCaseIsFound) {
  for (const char* kind : {"linked", "unlinked"}) {
    EXPECT_THAT(compare("--filter '^(load|lookup)' --b-env COST=1.06 --budget 100s", kind),
                AllOf(Exits(1), Says("after the cases before it")));
    EXPECT_NEAR(ratio("lookup"), 1.06, 1e-3) << kind;
  }
}

TEST_F(Loops, TheProgramsOwnFilterAndLocaleHold) {
  EXPECT_EQ(lockstep("list $WORKERS/loops-linked --env MAIN=filter").output, "items/manual_time\n");
  EXPECT_THAT(compare("--filter ^items --env MAIN=locale --b-env COST=2"), Exits(1));
}

/// All runs on one CPU, beside two programs that work in bursts.
class TimedLoops : public Loops {
 protected:
  Finished under_load(const std::string& name, const std::string& flags) const {
    return sh(R"sh(taskset -cp "$(taskset -cp $$ | sed 's/.*: *//; s/[-,].*//')" $$ >/dev/null
      for _ in 1 2; do timeout 120 $BIN/bursty-load & loads="$loads $!"; done
      trap 'kill $loads' EXIT
      $LOCKSTEP)sh" +
              pair("linked") + "--json out.json --threshold 5% --filter ^" + name + " " + flags);
  }
};

TEST_F(TimedLoops, ManualTimeLosesOnlyTheDelaysInsideIt) {
  EXPECT_THAT(under_load("partly", "--b-env UNTIMED=4"), Exits(0));
  EXPECT_NEAR(ratio("partly_timed"), 1, 0.05);
  EXPECT_THAT(under_load("partly", "--env UNTIMED=20 --b-env COST=1.3"), Exits(1));
  EXPECT_NEAR(ratio("partly_timed"), 1.3, 0.1);
}

TEST_F(TimedLoops, ATimeThatIsNotTheHostsLosesNoDelays) {
  EXPECT_THAT(under_load("modelled", ""), Exits(0));
  EXPECT_NEAR(row("modelled").at("old"), 1e-3, 1e-6);
  EXPECT_NEAR(ratio("modelled"), 1, 1e-3);
}

}  // namespace
}  // namespace lockstep::test
