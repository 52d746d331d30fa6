#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

using Stopping = CommandTest;

// timeout exits with 124 if the signal ends the command, and with 137 if it has to kill it.
TEST_F(Stopping, ASignalEndsAReadFromAPipe) {
  EXPECT_THAT(sh("mkfifo pipe; timeout -s INT -k 2.5 0.3 $LOCKSTEP list pipe"), Exits(124));
}

TEST_F(Stopping, ASignalDoesNotWaitForACommandThatIgnoresIt) {
  EXPECT_THAT(sh(R"(timeout -k 2.5 0.5 $LOCKSTEP list --command 'trap "" TERM; sleep 20')"),
              Exits(124));
}

TEST_F(Stopping, NoFilterTakesLong) {
  scratch_.write("a.csv",
                 "kernel,time (ms)\nprimitives/parallel_reduce_with_a_long_name/size:1024,1\n");
  EXPECT_THAT(sh(R"(timeout -s KILL 20 $LOCKSTEP diff a.csv a.csv --filter '^(\w+/?)*bytes')"),
              Exits(2));
}

TEST_F(Stopping, CapturedOutputIsCapped) {
  EXPECT_THAT(
      lockstep(
          R"(list --command 'head -c 100M /dev/zero; sleep 0.5; exit $(($(stat -Lc %s /proc/$$/fd/1) >> 26))')"),
      Exits(0));
  EXPECT_THAT(lockstep("list --command 'echo took 1; head -c 100M /dev/zero; sleep 0.5; echo took "
                       "2' --regex 'took (.)' --unit s"),
              AllOf(Exits(4), Says("printed over 64 MiB")));
}

TEST_F(Stopping, AVeryDeepKeyIsAnError) {
  std::string key;
  for (int part = 0; part < 200'000; ++part) key += "a.";
  scratch_.write("plan.toml", "\n" + key + "a = 1\n");
  EXPECT_THAT(lockstep("matrix plan.toml"),
              AllOf(Exits(2), Says("plan.toml:2"), Says("dotted key")));
}

}  // namespace
}  // namespace lockstep::test
