#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// An undecided case passes only if it is known to lie below its ceiling.
class Ceiling : public CommandTest {
 protected:
  /// Five runs a side, which differ by this much in percent, so that the interval is known.
  Finished diff(int spread, const std::string& flags = "") const {
    for (const char* side : {"old", "new"}) {
      for (int run = -2; run <= 2; ++run) {
        scratch_.write(std::string(side) + "/" + std::to_string(run + 2) + ".csv",
                       "name,seconds\nsolve," +
                           std::to_string(100 + run * spread + (*side == 'n' ? 1 : 0)) + "\n");
      }
    }
    return lockstep("diff old new --undecided-exit-code 0 --junit out.xml " + flags);
  }
};

TEST_F(Ceiling, AnUndecidedCaseBelowItPasses) {
  EXPECT_THAT(diff(1), Exits(0));
  EXPECT_EQ(verdict("solve", "stored"), "undecided");
  EXPECT_EQ(row("solve", "stored").at("ceiling"), 0.1);
  EXPECT_EQ(json().at("passes"), true);
  EXPECT_THAT(scratch_.read("out.xml"), AllOf(HasSubstr("failures=\"0\""), HasSubstr("at most ")));
}

TEST_F(Ceiling, OneThatMayLieAboveItFailsInEveryOutput) {
  EXPECT_THAT(diff(8), AllOf(Exits(3), Says("Not verified")));
  EXPECT_EQ(json().at("passes"), false);
  EXPECT_EQ(row("solve", "stored").at("not_verified"), true);
  EXPECT_THAT(scratch_.read("out.xml"), HasSubstr("failures=\"2\""));
  EXPECT_EQ(sh("$LOCKSTEP report out.json --junit -").output, scratch_.read("out.xml"));
}

TEST_F(Ceiling, FollowsTheThresholdOrTheRules) {
  diff(8, "--threshold 7%");
  EXPECT_EQ(row("solve", "stored").at("ceiling"), 0.14);
  scratch_.write("lockstep.toml", "[[ceiling]]\ncases = 'solve'\nvalue = '60%'");
  EXPECT_THAT(diff(8), Exits(0));
  scratch_.write("lockstep.toml", "[[ceiling]]\ncases = 'solve'\nvalue = '3%'");
  EXPECT_THAT(diff(1, "--threshold 50%"), Exits(3));
}

TEST_F(Ceiling, ACaseWithNoIntervalIsNotVerifiedUnlessItIsWaived) {
  const std::string compare =
      "compare $SCRIPTED $SCRIPTED --filter alpha --budget 1ms --undecided-exit-code 0 --b-env "
      "COST=";
  EXPECT_THAT(lockstep(compare + "1"), AllOf(Exits(3), Says("alpha/manual_time is not verified")));
  EXPECT_THAT(lockstep(compare + "1000"), AllOf(Exits(3), Says("So far, alpha")));
  scratch_.write("lockstep.toml",
                 "[[waiver]]\ncases = 'alpha'\nreason = 'x'\nexpires = 2999-01-01");
  EXPECT_THAT(lockstep(compare + "1000"), AllOf(Exits(0), Says("Waived")));
}

TEST_F(Ceiling, ASeedRepeatsTheRandomChoices) {
  scratch_.write("side", "echo $1 >> order; echo took 1");
  const auto order = [&](const std::string& flags) {
    sh("rm order");
    EXPECT_THAT(
        lockstep("compare --commands 'sh side a' 'sh side b' --regex 'took (.*)' --unit s " +
                 flags),
        Exits(0));
    return scratch_.read("order");
  };
  const std::string first = order("");
  EXPECT_EQ(order("--seed " + json().at("seed").dump()), first);
  std::set<std::string> orders;
  for (int seed = 0; seed < 8; ++seed) orders.insert(order("--seed " + std::to_string(seed)));
  EXPECT_EQ(json().at("seed"), 7);
  EXPECT_GT(orders.size(), 1);
}

}  // namespace
}  // namespace lockstep::test
