#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class TotalTime : public CommandTest {
 protected:
  Finished compare(const std::string& flags) const {
    return lockstep(
        "compare --no-explain $WORKERS/uneven-worker $WORKERS/uneven-worker --threshold 10% " +
        flags);
  }
};

using TimedTotalTime = TotalTime;

TEST_F(TimedTotalTime, ARareStepCountsWithoutALabel) {
  for (const std::string style : {"MEASURE=", "MEASURE=1"}) {
    EXPECT_THAT(compare("--filter rare --b-env PERIOD=50 --b-env PERCENT=50 "
                        "--env BENCHMARK_MIN_TIME=0.2 --env " +
                        style),
                AllOf(Exits(1), Says("rare or late steps")));
    EXPECT_NEAR(ratio("rare"), 1.45, 0.15) << style;
  }
}

#ifdef HAS_TEAM_WORKER
TEST_F(TimedTotalTime, ARareStepCountsOnATeamOfThreads) {
  EXPECT_THAT(
      lockstep("compare --no-explain $WORKERS/team-worker $WORKERS/team-worker --threshold 10% "
               "--env OMP_NUM_THREADS=2 --b-env PERIOD=50 --env BENCHMARK_MIN_TIME=0.2"),
      AllOf(Exits(1), Says("rare or late steps")));
  EXPECT_NEAR(ratio("team"), 1.45, 0.25);
}
#endif

TEST_F(TimedTotalTime, ACostThatGrowsCounts) {
  for (const std::string style : {"MEASURE=", "MEASURE=1"}) {
    EXPECT_THAT(
        compare("--filter growing --b-env GROWTH=0.001 --env BENCHMARK_MIN_TIME=0.2 --env " +
                style),
        Exits(1));
    EXPECT_GT(ratio("growing"), 1.4) << style;
  }
}

TEST_F(TimedTotalTime, SameNamesItsLongRunAndASlowFirstCall) {
  EXPECT_THAT(
      compare("--filter cached --b-env SET_UP=100 --markdown out.md"),
      AllOf(Exits(0), Says("in total time, over a long run of"), Says("set-up and first call")));
  EXPECT_GE(row("cached").at("stretch").at("seconds"), 0.4);
  EXPECT_THAT(scratch_.read("out.md"), HasSubstr("first call"));
}

TEST_F(TimedTotalTime, AThreadThatPollsIsCharged) {
  EXPECT_THAT(
      compare("--filter polled --env MEASURE=1 --b-env POLLER=1 --env BENCHMARK_MIN_TIME=0.05"),
      Exits(1));
}

TEST_F(TotalTime, WhatWouldGoUnmeasuredIsRefused) {
  EXPECT_THAT(compare("--env TWICE=name"), AllOf(Exits(2), Says("several cases named rare")));
  EXPECT_THAT(compare("--env TWICE=measure --filter twice"),
              AllOf(Exits(4), Says("measure twice")));
}

}  // namespace
}  // namespace lockstep::test
