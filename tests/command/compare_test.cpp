#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Compare : public CommandTest {
 protected:
  Finished compare(const std::string& flags) const {
    return lockstep("compare $SCRIPTED $SCRIPTED " + flags);
  }
};

using TimedCompare = Compare;

TEST_F(Compare, ListsAndFiltersCases) {
  EXPECT_EQ(lockstep("list $SCRIPTED").output, "alpha/manual_time\nbeta/manual_time\n");
  EXPECT_EQ(lockstep("list $SCRIPTED --filter '^b'").output, "beta/manual_time\n");
  EXPECT_EQ(lockstep("list $SCRIPTED --filter=-beta").output, "alpha/manual_time\n");
}

TEST_F(Compare, RunReportsOneIterationsTime) {
  EXPECT_THAT(lockstep("run $SCRIPTED --env COST=2"), AllOf(Exits(0), Says("20.0 ms")));
  EXPECT_EQ(json()["format_version"], 1);
  EXPECT_NEAR(row("alpha")["seconds"], 0.02, 1e-12);
  EXPECT_NEAR(row("alpha")["per_second"], 50, 1e-9);
}

TEST_F(Compare, ASlowdownFailsAndComesFirst) {
  const Finished done = compare("--env 'CASES=beta alpha' --b-env COST=1.57");
  EXPECT_THAT(done, AllOf(Exits(1), Says("57.0% more time (10.0 ms to 15.7 ms)")));
  EXPECT_LT(done.output.find("alpha"), done.output.find("beta"));
  EXPECT_EQ(json()["verdict"], "slower");
  EXPECT_EQ(verdict("beta"), "same");
  const auto alpha = row("alpha");
  EXPECT_EQ(alpha["metric"], "time");
  EXPECT_EQ(alpha["unit"], "s");
  EXPECT_NEAR(alpha["old"], 0.01, 1e-12);
  EXPECT_NEAR(alpha["new"], 0.0157, 1e-12);
  EXPECT_NEAR(alpha["cost_ratio"], 1.57, 1e-9);
  EXPECT_NEAR(alpha["interval"][0], 1.5524, 1e-4);  // Without noise, what unequal turns may do.
  EXPECT_NEAR(alpha["interval"][1], 1.5878, 1e-4);
}

TEST_F(Compare, ALongSuiteNamesASlowerCaseOnceAndEarly) {
  const std::string early = "alpha/manual_time costs 50.0% more; going on with the other cases";
  const Finished done =
      compare("--env \"CASES=alpha $(seq -s ' ' -f beta%g 19)\" --b-env COST=1.5");
  EXPECT_THAT(done, AllOf(Exits(1), Says(early)));
  EXPECT_EQ(done.output.find("going on"), done.output.rfind("going on"));
  EXPECT_THAT(compare("--b-env COST=1.5 --filter alpha"), AllOf(Exits(1), Not(Says("going on"))));
}

TEST_F(TimedCompare, AccountsForItsOwnTime) {
  ASSERT_THAT(compare("--env CASES= --env REVISION=1 --budget 2s"), Says("stepped"));
  const nlohmann::json overhead = json().at("overhead");
  const double launches = overhead.at("launch_seconds");
  const double timed = overhead.at("timed_seconds");
  EXPECT_GT(launches, 0);
  EXPECT_GT(timed, 1e-4 * overhead.at("turns").get<double>());  // A step sleeps that long.
  EXPECT_LT(launches + timed, json().at("seconds").get<double>());
}

TEST_F(Compare, ASpeedUpPasses) {
  EXPECT_THAT(compare("--a-env COST=2"), AllOf(Exits(0), Says("50.0% less time")));
  EXPECT_EQ(json()["verdict"], "faster");
}

TEST_F(Compare, ThresholdsFollowTheNameOrTheFlag) {
  const std::string flags = "--env 'CASES=alpha halo/gamma' --b-env COST=1.03";
  EXPECT_THAT(compare(flags), Exits(1));
  EXPECT_EQ(verdict("alpha"), "slower");
  EXPECT_EQ(verdict("halo/gamma"), "same");
  EXPECT_THAT(compare(flags + " --threshold 4%"), Exits(0));
}

TEST_F(Compare, ACaseDeclaresItsThresholdButCannotRaiseItOverTheOldSides) {
  const auto threshold_with = [&](const std::string& flags) {
    compare("--env CASES= --env REVISION=1 --budget 1ms " + flags);
    return row("stepped").at("threshold").get<double>();
  };
  EXPECT_EQ(threshold_with("--env OWN_THRESHOLD=0.3"), 0.3);
  EXPECT_EQ(threshold_with("--a-env OWN_THRESHOLD=0.1 --b-env OWN_THRESHOLD=0.3"), 0.1);
  EXPECT_EQ(threshold_with("--b-env OWN_THRESHOLD=0.3"), 0.02);
  EXPECT_EQ(threshold_with("--env OWN_THRESHOLD=0.3 --threshold 7%"), 0.07);
  for (const std::string bad : {"-1", "nan"}) {
    EXPECT_THAT(compare("--env CASES= --env REVISION=1 --env OWN_THRESHOLD=" + bad),
                AllOf(Exits(4), Says("threshold")));
  }
}

TEST_F(Compare, ACaseDeclaresHowLongItsTurnsAre) {
  const auto turn_with = [&](const std::string& seconds) {
    lockstep("run $SCRIPTED --env CASES= --env REVISION=1 --budget 1ms --env OWN_TURN=" + seconds);
    const nlohmann::json overhead = json().at("overhead");
    return overhead.at("timed_seconds").get<double>() / overhead.at("turns").get<double>();
  };
  EXPECT_GT(turn_with("0.05"), 4 * turn_with("0.001"));
}

TEST_F(Compare, RunningOutOfBudgetIsUndecided) {
  EXPECT_THAT(compare("--budget 1ms"), AllOf(Exits(3), Says("more of --budget should settle it")));
  EXPECT_GT(row("alpha")["seconds_to_settle"], 0);
  EXPECT_TRUE(row("alpha")["interval"].is_null());
}

TEST_F(Compare, ALostCaseFailsAndANewOneDoesNot) {
  EXPECT_THAT(compare("--b-env CASES=beta"), AllOf(Exits(4), Says("new side lacks this case")));
  EXPECT_THAT(compare("--a-env CASES=beta"), Exits(0));
  EXPECT_EQ(verdict("alpha"), "new");
  EXPECT_TRUE(row("alpha")["cost_ratio"].is_null());
}

TEST_F(Compare, ARevisedWorkloadIsNew) {
  EXPECT_THAT(compare("--filter stepped --a-env REVISION=1 --b-env REVISION=2"),
              AllOf(Exits(77), Says("revision 1 to 2")));
  EXPECT_EQ(verdict("stepped"), "new");
}

TEST_F(TimedCompare, GoogleBenchmarkSourcesWorkAsTheyAre) {
  EXPECT_THAT(
      lockstep(
          "compare --no-explain $WORKERS/features-worker $WORKERS/features-worker --b-env WORK=3 "
          "--env SET_UP_MS=5 --threshold 20% --budget 120s"),
      AllOf(Exits(1), Says("there is no device")));
  for (const char* name : {"Table/scan/8", "Table/scan/64", "threaded/", "fixed/iterations:100",
                           "manual/", "paused", "batched", "costly"}) {
    EXPECT_EQ(verdict(name), "slower") << name;
  }
  EXPECT_NEAR(ratio("manual"), 3, 1e-9);
  EXPECT_LT(row("costly")["old"], 1e-5);  // The set-up is not in it.
  EXPECT_EQ(verdict("on_device"), "skipped");
  EXPECT_EQ(json()["cases"].size(), 9);  // The fitted complexity is no case.
}

TEST_F(Compare, ASkipByErrorFailsIfTheOldSideRan) {
  EXPECT_THAT(lockstep("compare --no-explain $WORKERS/features-worker $WORKERS/features-worker "
                       "--a-env NO_DEVICE=0 "
                       "--filter on_device"),
              AllOf(Exits(4), Says("there is no device")));
}

TEST_F(TimedCompare, ACostlySetUpIsPointedOut) {
  EXPECT_THAT(
      lockstep("run $WORKERS/features-worker --env SET_UP_MS=120 --filter costly --budget 1s"),
      AllOf(Exits(0), Says("Set-up took over 90%"), Says("lockstep::measure")));
}

TEST_F(Compare, SkippingEverythingIsNoPass) {
  const std::string flags = "--env REVISION=1 --env FAULT=skip";
  EXPECT_THAT(compare(flags), AllOf(Exits(0), Says("no flux capacitor here")));
  EXPECT_EQ(verdict("stepped"), "skipped");
  EXPECT_THAT(compare(flags + " --filter stepped"), Exits(77));
}

TEST_F(Compare, SidesThatDoNotFitTogetherAlternate) {
  for (const std::string moment : {"start", "set-up"}) {
    EXPECT_THAT(compare("--env FAULT=exclusive-" + moment + " --b-env COST=2"),
                AllOf(Exits(1), Says("whole launches alternated")));
    EXPECT_EQ(json()["alternated"], true);
    EXPECT_NEAR(ratio("alpha"), 2, 1e-9);
  }
  EXPECT_THAT(compare("--alternate"), AllOf(Exits(0), Says("as asked")));
}

TEST_F(Compare, SlowStartsOverlapUntilThatFails) {
  scratch_.write("one-at-a-time",
                 "mkdir starting || exit 9; sleep 0.2; rmdir starting; exec \"$@\"");
  EXPECT_THAT(compare("--launcher 'sh one-at-a-time' --b-env COST=2"),
              AllOf(Exits(1), Says("While the sides were starting together")));
  EXPECT_NEAR(ratio("alpha"), 2, 1e-9);
}

TEST_F(Compare, ShowsDifferingSettingsButNoSecret) {
  const Finished done = compare("--b-env UCX_TLS=tcp --b-env FI_API_TOKEN=hunter2 --b-env OTHER=1");
  EXPECT_THAT(done, AllOf(Says("env.UCX_TLS: (none) -> tcp"), Not(Says("OTHER"))));
  EXPECT_THAT(done.output + scratch_.read("out.json"), Not(HasSubstr("hunter2")));
}

TEST_F(Compare, RefusesAPlacementThatNobodyAskedFor) {
  if (sh("taskset -c 0 true && taskset -c 1 true").code != 0) GTEST_SKIP() << "needs CPUs 0 and 1";
  scratch_.write("wander", "echo >> count; exec taskset -c $(($(wc -l < count) % 2)) \"$@\"");
  EXPECT_THAT(compare("--launcher 'sh wander'"), AllOf(Exits(4), Says("cannot be compared")));
  EXPECT_THAT(compare("--a-launcher 'taskset -c 0' --b-launcher 'taskset -c 1'"),
              AllOf(Exits(0), Says("placed differently")));
}

TEST_F(Compare, SettingsReachAWorkerWhoseLauncherDropsThem) {
  scratch_.write("strict", "exec env -u COST \"$@\"");
  EXPECT_THAT(sh("mkdir 'a=b c' && cp $SCRIPTED 'a=b c/w'"), Exits(0));
  EXPECT_THAT(lockstep("run 'a=b c/w' --launcher 'sh strict' --env COST=3"), Exits(0));
  EXPECT_NEAR(row("alpha")["seconds"], 0.03, 1e-12);
}

TEST_F(Compare, ColoursOnlyATerminalThatWantsIt) {
  const std::string command = "$LOCKSTEP compare $SCRIPTED $SCRIPTED --filter beta";
  const std::string on_terminal = " TERM=xterm script -qec '" + command + "' /dev/null";
  EXPECT_THAT(sh(command), AllOf(Not(Says("\033")), Not(Says("\r"))));
  if (sh("script -qec true /dev/null").code != 0) GTEST_SKIP() << "needs script(1) and a pty";
  EXPECT_THAT(sh("NO_COLOR=" + on_terminal), AllOf(Says("\033[32msame"), Says("round 3")));
  EXPECT_THAT(sh("NO_COLOR=1" + on_terminal), AllOf(Not(Says("\033")), Says("round 3")));
}

TEST_F(Compare, AnUnmodifiedBenchmarkIsAWorker) {
  EXPECT_THAT(lockstep("compare --no-explain $PLAIN $PLAIN --b-env WORK=4 --threshold 50%"),
              Exits(1));
  for (const char* name :
       {"churn<int>/1000", "churn<std::pair<int*, void (*)()>>", "churn<char>"}) {
    EXPECT_EQ(verdict(name), "slower") << name;
  }
}

TEST_F(Compare, AWorkerStillRunsAlone) {
  EXPECT_THAT(sh("$SCRIPTED --benchmark_filter=beta --benchmark_format=json"),
              AllOf(Exits(0), Says("\"name\": \"beta/manual_time\""), Not(Says("alpha"))));
  EXPECT_THAT(sh("$SCRIPTED --nonsense"), Exits(1));
}

}  // namespace
}  // namespace lockstep::test
