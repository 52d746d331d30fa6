#include <regex>

#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Budgets : public CommandTest {
 protected:
  Finished compare(const std::string& flags) const {
    return lockstep(
        "compare --no-explain $WORKERS/uneven-worker $WORKERS/uneven-worker --env "
        "BENCHMARK_MIN_TIME=0.05 " +
        flags);
  }
};

using TimedBudgets = Budgets;

TEST_F(TimedBudgets, ACostlyCaseStarvesNoneAndItsEntryExcludesIt) {
  const std::string suite = " --env CHEAP=3 --env COSTLY=1.1";
  const Finished done = compare("--b-env SLOWER=1 --b-env PERCENT=65 --budget 5s" + suite);
  ASSERT_THAT(done, AllOf(Exits(1), Says("Too costly for a budget of 5 s: costly needs")));
  for (const char* name : {"cheap:1/", "cheap:2/", "cheap:3/"}) EXPECT_EQ(verdict(name), "slower");

  const std::size_t begin = done.output.find("[[exclude]]");
  scratch_.write("lockstep.toml",
                 done.output.substr(begin, done.output.find("\n\n", begin) - begin));
  EXPECT_EQ(lockstep("list $WORKERS/uneven-worker" + suite).output,
            "cheap:1/\ncheap:2/\ncheap:3/\n");
}

TEST_F(TimedBudgets, ListShowsWhatEachCaseCosts) {
  ASSERT_THAT(lockstep("list $WORKERS/uneven-worker --cost --env CHEAP=1 --env COSTLY=0.6"),
              Exits(0));
  EXPECT_GT(row("costly").at("seconds_for_a_verdict"), 8 * 2 * 0.3);
  EXPECT_LT(row("cheap").at("seconds_for_a_verdict"), row("costly").at("seconds_for_a_verdict"));
}

TEST_F(CommandTest, ListSaysWhyACaseHasNoCost) {
  EXPECT_THAT(lockstep("list $WORKERS/own-main-linked --cost --env FAULT=error"),
              AllOf(Exits(0), Says("the answer is wrong")));
  EXPECT_THAT(row("scripted").at("reason"), HasSubstr("the answer is wrong"));
}

TEST_F(TimedBudgets, RecordNamesWhatItsBudgetDidNotReach) {
  EXPECT_THAT(lockstep("record $WORKERS/uneven-worker --env CHEAP=500 --budget 0.3s"),
              AllOf(Exits(0), Says("The budget did not reach"), Says("Recorded")));
  EXPECT_LT(json().at("cases").size(), 250U);
}

TEST_F(TimedBudgets, TheAdviceIsEnough) {
  const std::string flags = "--env CHEAP=8 --threshold 10% ";
  const Finished first = compare(flags + "--budget 0.2s");
  std::smatch advice;
  ASSERT_TRUE(std::regex_search(first.output, advice, std::regex("--budget [0-9]+s")))
      << first.output;
  EXPECT_THAT(compare(flags + advice.str()), Exits(0));
}

TEST_F(Budgets, ALongSuiteSaysBeforehandWhatItNeeds) {
  EXPECT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --env \"CASES=$(seq -s ' ' -f beta%g 30)\""),
              AllOf(Exits(0), Says("30 cases should take about")));
  EXPECT_GT(json().at("budget"), 60);
}

TEST_F(Budgets, AHangInEveryCaseIsNotWaitedForInEach) {
  EXPECT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --env \"CASES=$(seq -s ' ' -f alpha%g 10)\" "
                       "--b-env FAULT=hang-set-up --timeout 1s"),
              AllOf(Exits(4), Says("hung in 3 cases in a row")));
  const nlohmann::json rows = json().at("cases");
  EXPECT_EQ(std::ranges::count_if(rows,
                                  [](const nlohmann::json& each) {
                                    return each.at("reason").get<std::string>().contains(
                                        "did not answer");
                                  }),
            2);
}

/// At half a second a round, the budget and the overtime hold some rounds, but not the eight.
TEST_F(TimedBudgets, AnOpenCaseWhollyPastItsThresholdNeverPasses) {
  scratch_.write("slow", "sleep 0.4; exec \"$@\"");
  const std::string flags =
      "compare $SCRIPTED $SCRIPTED --filter alpha --launcher 'sh slow' --budget 1.6s ";
  EXPECT_THAT(lockstep(flags + "--b-env COST=1.65 --undecided-exit-code 0 --junit out.xml"),
              AllOf(Exits(3), Says("Likely slower")));
  EXPECT_THAT(scratch_.read("out.xml"), HasSubstr("<failure"));
  EXPECT_THAT(lockstep(flags + "--undecided-exit-code 0"),
              AllOf(Exits(3), Says("not verified"), Not(Says("Likely slower"))));

  const std::string recipe = "source " + shell_quote(SOURCE_DIR "/ci/recipes/common.sh") +
                             "; with_reports gate $LOCKSTEP " + flags;
  EXPECT_THAT(sh("bash -c " + shell_quote(recipe + "--b-env COST=1.65; exit $outcome")), Exits(3));
}

}  // namespace
}  // namespace lockstep::test
