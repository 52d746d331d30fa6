// What was not measured must not pass.

#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

using Unmeasured = CommandTest;

using TimedUnmeasured = Unmeasured;

TEST_F(Unmeasured, ACaseThatOnlyTheNewSideSkipsFails) {
  const std::string both = "compare $SCRIPTED $SCRIPTED --env REVISION=1 ";
  EXPECT_THAT(lockstep(both + "--b-env FAULT=skip"), AllOf(Exits(4), Says("flux capacitor")));
  EXPECT_THAT(lockstep(both + "--env FAULT=skip"), Exits(0));
}

TEST_F(TimedUnmeasured, ACommandThatGivesUpIsNotFaster) {
  const auto against_sleep = [&](const std::string& command) {
    return lockstep("compare --commands 'sleep 0.2' " + shell_quote(command) + " --budget 3s");
  };
  EXPECT_THAT(against_sleep("./missing | tee log"), Exits(2));
  EXPECT_THAT(against_sleep("sh -c 'kill -SEGV $$' | tee log"), Exits(4));
  EXPECT_THAT(against_sleep("sleep 0.4 &"), AllOf(Exits(4), Says("background")));
  EXPECT_THAT(against_sleep("echo cannot open in.si"),
              AllOf(::testing::AnyOf(Exits(3), Exits(4)), Says("| cannot open in.si")));
  EXPECT_THAT(lockstep("list --command 'yes | head -1'"), Exits(0));
}

TEST_F(Unmeasured, GoogleBenchmarkIsNotJudgedByItsWallTime) {
  EXPECT_THAT(lockstep("compare --commands $SCRIPTED \"env COST=2.4 $SCRIPTED\""), Exits(1));
  EXPECT_NEAR(ratio("alpha/manual_time"), 2.4, 0.01);
}

TEST_F(Unmeasured, ALimitIsJudgedOrFails) {
  EXPECT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --max-register-gain 4"),
              AllOf(Exits(4), Says("no GPU figures")));
  const std::string with_new_case =
      "compare $SCRIPTED $SCRIPTED --b-env 'CASES=alpha beta big' --max-memory-gain 50MB ";
  EXPECT_THAT(lockstep(with_new_case + "--b-env HOARDER=alpha"),
              AllOf(Exits(1), Says("peak memory")));
  EXPECT_THAT(lockstep(with_new_case + "--b-env HOARDER=big"), Exits(0));
}

TEST_F(Unmeasured, ATimeThatIsNoNumberFailsOnlyItsCase) {
  EXPECT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --b-env COST=nan"),
              AllOf(Exits(4), Says("not a number")));
  EXPECT_EQ(verdict("beta"), "same");
}

TEST_F(Unmeasured, CasesWithOddNamesAreMeasuredAndShownAsText) {
  EXPECT_THAT(sh(R"sh(export ODD_CASE="$(printf 'caf\351\nau \033[2Jlait')"
                      $LOCKSTEP compare $SCRIPTED $SCRIPTED --b-env COST=2 --filter caf)sh"),
              AllOf(Exits(1), Says("\\nau \\x1b[2Jlait"), Not(Says("\033"))));
}

TEST_F(Unmeasured, ACaseWithAComplexityIsMeasured) {
  EXPECT_THAT(lockstep("run $SCRIPTED --env FAMILY=1 --budget 1ms --filter sized"), Exits(0));
}

TEST_F(Unmeasured, NoEarlierReportSurvives) {
  const std::string earlier =
      "$LOCKSTEP compare $SCRIPTED $SCRIPTED --junit a.xml --json a.json && ";
  sh(earlier + "timeout 0.5 $LOCKSTEP compare --commands 'sleep 5' true --junit a.xml");
  EXPECT_THAT(sh("test -e a.xml"), Exits(1));
  EXPECT_THAT(sh(earlier + "$LOCKSTEP compare $SCRIPTED $SCRIPTED --junit=a.xml --no-such-flag"),
              Exits(2));
  EXPECT_THAT(sh("test -e a.xml"), Exits(1));
  EXPECT_THAT(sh("$LOCKSTEP report a.json > /dev/full"), AllOf(Exits(4), Says("No space")));
  // A flag that lacks its value takes the next word, which may be an input.
  EXPECT_THAT(sh("echo mine > old.csv; $LOCKSTEP diff --json old.csv new.csv; cat old.csv"),
              Says("mine"));
}

}  // namespace
}  // namespace lockstep::test
