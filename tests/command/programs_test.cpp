#include <set>

#include "command/history.hpp"

namespace lockstep::test {
namespace {

/// `./app` prints a LAMMPS log with $STEPS timesteps/s, and `./spin N` works for a while.
class Programs : public CommandTest {
 protected:
  void SetUp() override {
    scratch_.write("app",
                   "#!/bin/sh\n"
                   "echo \"Loop time of 1 on 1 procs for $STEPS steps with 8 atoms\"\n");
    scratch_.write("spin", "#!/bin/sh\nawk \"BEGIN { for (i = 0; i < $1 * 1e6; i++) s += i }\"\n");
    ASSERT_THAT(sh("chmod +x app spin"), Exits(0));
  }
};

using TimedPrograms = Programs;

TEST_F(Programs, KnownOutputIsTheFigure) {
  EXPECT_THAT(lockstep("compare --commands 'STEPS=152 ./app' ./app --b-env STEPS=97"),
              AllOf(Exits(1), Says("56.7% more time (152.0 to 97.00 timesteps/s)")));
  EXPECT_EQ(row("lammps/run:1")["old"], 152);
  EXPECT_EQ(json()["alternated"], true);
}

TEST_F(TimedPrograms, WhatGoingFirstCostsIsNoChange) {
  scratch_.write(
      "first",
      R"sh(echo $1 >> order; echo "took $((1000 + $(wc -l < order) % 2 * 100 + $$ % 7))")sh");
  std::set<std::string> firsts;
  for (int run = 0; run < 16; ++run) {
    sh("rm order");
    lockstep(
        "compare --commands 'sh first a' 'sh first b' --regex 'took (.*)' --unit ms --budget "
        "300ms");
    EXPECT_THAT(verdict("match"), ::testing::AnyOf("undecided", "same"));
    firsts.insert(split(scratch_.read("order"), '\n').at(2));  // After those that find the cases.
  }
  EXPECT_EQ(firsts.size(), 2);
  EXPECT_THAT(lockstep("compare --commands 'sh first a' 'sh first b' --regex 'took (.*)' --unit ms "
                       "--threshold 5%"),
              Exits(0));
  EXPECT_EQ(verdict("match"), "same");
  EXPECT_NEAR(ratio("match"), 1, 0.02);
}

TEST_F(TimedPrograms, OtherwiseItIsWallTimeOrTheUsersExpression) {
  EXPECT_THAT(lockstep("compare --commands 'sleep 0.01' 'sleep 0.15'"), Exits(1));
  EXPECT_GT(row("wall")["new"], 0.1);
  EXPECT_THAT(
      lockstep(R"(compare --commands 'echo 8 GB/s' 'echo 4 GB/s' --regex '(\S+) GB' --unit GB/s)"),
      Exits(1));
  EXPECT_NEAR(ratio("match:1"), 2, 1e-9);
  EXPECT_THAT(lockstep("run --command 'STEPS=1 ./app' --figure wall"), Says("wall"));
}

TEST_F(TimedPrograms, TimeSlicesStopWholeTrees) {
  // Each line of work checks that the other side's is stopped, in a session of its own as ranks
  // are. A process that was sent SIGSTOP shows as running until it gets a CPU, so the signal
  // counts.
  scratch_.write("watch", R"(echo $$ > $1.pid; ./spin $3
    status=/proc/$(cat $2.pid 2>/dev/null)/status
    [ -s $2.pid ] && awk '/^State:.T|^ShdPnd:.*[4-7c-f]....$/ { state = "T" } END { print state "." }' \
      $status $status >> states
    ./spin $3; rm $1.pid)");
  EXPECT_THAT(lockstep("compare --commands 'setsid -w sh watch a b 1' 'setsid -w sh watch b a 4' "
                       "--time-slice --threshold 20% --budget 120s"),
              AllOf(Exits(1), Says("In time slices")));
  EXPECT_THAT(split(scratch_.read("states"), '\n'),
              AllOf(::testing::SizeIs(::testing::Ge(5)), ::testing::Each("T.")));
  EXPECT_EQ(json()["alternated"], false);
}

TEST_F(TimedPrograms, AStoppedTreeDoesNotOutliveTheHarness) {
  EXPECT_THAT(sh(R"sh(
    TRACER=$PWD $LOCKSTEP compare --commands './spin 4' './spin 4' --time-slice & harness=$!
    stopped() { for p in $(traced); do grep -qs '(awk) T' /proc/$p/stat && return; done; false; }
    await stopped && kill -KILL $harness && await '[ -z "$(traced)" ]')sh"),
              Exits(0));
}

TEST_F(Programs, FaultsAndMistakesAreNamed) {
  const std::vector<std::tuple<std::string, int, std::string>> faults = {
      {"true 'echo oops; exit 3'", 4, "the new side exited with code 3\n  | oops"},
      {"true ./nothing", 2, "spelling"},
      {"true ''", 2, "is empty"},
      {"true 'sleep 9' --timeout 200ms", 4, "did not end within 0.2 s"},
      {"true 'mkdir once'", 4, "exited with code 1"},
      {"'STEPS=1 ./app' true", 4, "the new side lacks this case"},
      {"true true --figure output", 4, "the output of the old side:1: there are no rows"},
      {"true true --figure kernels", 4, "Kokkos Tools library was not loaded"},
      {"true true --time-slice --regex '(1)' --unit s", 2, "own clock"},
      {"true true --time-slice --figure kernels", 2, "own clock"},
      {"'sleep 0.2' true --time-slice", 2, "cannot stop what it waits for"},
      {"true true --regex '(1)'", 2, "--unit"}};
  for (const auto& [arguments, code, message] : faults) {
    EXPECT_THAT(lockstep("compare --commands " + arguments), AllOf(Exits(code), Says(message)));
  }
  EXPECT_THAT(lockstep("check"), AllOf(Exits(2), Says("WORKER is required")));
  EXPECT_THAT(lockstep("run $PLAIN --time-slice"), AllOf(Exits(2), Says("for commands")));
}

TEST_F(Programs, TheyAreCellsOfAMatrix) {
  scratch_.write("plans/plan.toml", "command = '../app'\nenv.STEPS = [100, 50, 200]\n");
  EXPECT_THAT(lockstep("matrix plans/plan.toml"), AllOf(Exits(1), Says("export STEPS=200")));
  EXPECT_NEAR(ratio("lammps"), 2, 1e-9);
}

/// The history's build makes `made`, a program that prints the commit's cost.
class ProgramHistory : public History {
 protected:
  Finished with_program(const std::string& script) const {
    return in_repo(R"sh(
      make='echo "echo took $(cat factors/* | sort -g | tail -n 1)" > made'
      on() { "$LOCKSTEP" "$@" --regex 'took (.*)' --unit ms --json "$top/out.json"; }
      echo made > .git/info/exclude
      )sh" + script);
  }
};

TEST_F(ProgramHistory, CheckBuildsTheOldCommitForIt) {
  ASSERT_THAT(with_program(R"(eval "$make" && on record --command 'sh made' --build "$make" &&
                              on record --command 'sh made' --label bare &&
                              commit slow 1.1 && eval "$make")"),
              Exits(0));
  EXPECT_THAT(with_program("on check --command 'sh made'"),
              AllOf(Exits(1), Says("baseline's commit")));
  EXPECT_NEAR(ratio("match"), 1.1, 1e-9);
  EXPECT_TRUE(json()["system_changes"].empty());
  EXPECT_THAT(with_program("on check --command 'sh made' --label bare"),
              AllOf(Exits(3), Says("record with --build")));
  for (const std::string path : {"made", "$PWD/made", "{checkout}/made"}) {
    EXPECT_THAT(
        with_program("on check --against good --build \"$make\" --command \"sh " + path + "\""),
        Exits(1));
  }
  EXPECT_THAT(with_program("on check --against good --command 'sh made'"),
              AllOf(Exits(2), Says("needs --build")));
}

TEST_F(ProgramHistory, BisectFindsItsCulprit) {
  EXPECT_THAT(with_program(R"(commits 1 3 && commit guilty 1.5 && commits 4 6 &&
      on bisect --repo . --good good --bad HEAD --build "$make" --command 'sh made')"),
              Exits(1));
  EXPECT_THAT(culprits(), ::testing::ElementsAre("guilty"));
}

}  // namespace
}  // namespace lockstep::test
