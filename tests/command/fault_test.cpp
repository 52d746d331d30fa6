#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Fault : public CommandTest {
 protected:
  Finished with_fault(const std::string& fault) const {
    Finished done = sh("TRACER=$PWD $LOCKSTEP compare $SCRIPTED $SCRIPTED --json out.json " +
                       std::string(fault.starts_with("hang") ? "--timeout 2s " : "") +
                       "--b-env FAULT=" + fault);
    EXPECT_EQ(json()["verdict"], "failed");
    EXPECT_EQ(sh("traced").output, "") << "processes were left behind";
    return done;
  }
};

TEST_F(Fault, BadUsageNamesTheCauseAndTheNextStep) {
  scratch_.write("notes.txt", "");
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"run nothing-here", "nothing-here does not exist", "Build it first"},
      {"run notes.txt", "not an executable file", "Google Benchmark program"},
      {"run $SCRIPTED --filter omega", "'omega' matches none of the 2 cases", "lockstep list"},
      {"run $SCRIPTED --filter '('", "not a regular expression", "backslash"},
      {"run $SCRIPTED --launcher 'mpirunn -n 2'", "mpirunn was not found", "module"},
      {"run $SCRIPTED --env COST", "not a setting", "NAME=VALUE"},
      {"run $SCRIPTED --budget soon", "not a positive duration", "90s"},
      {"run $SCRIPTED --listen nowhere", "cannot listen on nowhere", "IPv4"},
      {"compare $SCRIPTED $SCRIPTED --threshold 2", "not a positive percentage", "2%"},
      {"record $SCRIPTED --threshold 5%", "no flag --threshold", "lockstep record --help"},
      {"compare $SCRIPTED", "WORKER", "lockstep compare --help"},
      {"check $SCRIPTED --label a/b", "label 'a/b'", "letters"},
      {"check $SCRIPTED --against HEAD", "needs a git repository", "checkout"}};
  ASSERT_THAT(sh("cp $SCRIPTED worker"), Exits(0));
  for (const auto& [arguments, cause, next_step] : mistakes) {
    EXPECT_THAT(lockstep(replace_all(arguments, "$SCRIPTED", "worker")),
                AllOf(Exits(2), Says(cause), Says(next_step)));
  }
  EXPECT_THAT(sh("$LOCKSTEP"), Exits(2));
  EXPECT_THAT(sh("$LOCKSTEP run worker --json no/out.json"), AllOf(Exits(2), Says("no/out.json")));
}

TEST_F(Fault, AProgramThatIsNoWorkerFails) {
  EXPECT_THAT(lockstep("run /bin/true"), AllOf(Exits(4), Says("is a Google Benchmark program")));
  EXPECT_THAT(lockstep("run $SCRIPTED --env CASES="), AllOf(Exits(4), Says("has no cases")));
}

TEST_F(Fault, ACrashIsNamedWithItsOutput) {
  const std::map<std::string, std::string> activities = {{"start", "while starting"},
                                                         {"set-up", "while setting up"},
                                                         {"turn", "during a turn"},
                                                         {"exit", "while shutting down"}};
  for (const auto& [moment, activity] : activities) {
    EXPECT_THAT(with_fault("crash-" + moment),
                AllOf(Exits(4), Says("the new side was killed by signal 6"), Says(activity),
                      Says("| last words")));
  }
}

TEST_F(Fault, OtherCasesOutliveACrash) {
  with_fault("crash-turn");
  EXPECT_EQ(verdict("alpha"), "failed");
  EXPECT_EQ(verdict("beta"), "same");
}

TEST_F(Fault, ACrashThatDoesNotRecurStillFails) {
  EXPECT_THAT(with_fault("crash-once-set-up"), AllOf(Exits(4), Not(Says("alternated"))));
}

TEST_F(Fault, AHangTimesOut) {
  for (const std::string moment : {"start", "turn"}) {
    EXPECT_THAT(with_fault("hang-" + moment),
                AllOf(Exits(4), Says("did not answer for 2 s"), Says("--timeout")));
  }
}

TEST_F(Fault, AHangShowsTheStack) {
  // The thread sanitizer has a wrapper of its own around pause.
  EXPECT_THAT(with_fault("hang-turn").output,
              ::testing::ContainsRegex("The stack:\n +pause in libc[^\n]*\n( +pause in "
                                       "libtsan[^\n]*\n)? +(hang|misbehave|scripted)\n"));
}

TEST_F(Fault, AWrongAnswerFails) {
  EXPECT_THAT(with_fault("wrong"), AllOf(Exits(4), Says("2 + 2 came out as 5")));
}

TEST_F(Fault, CopiesOfAWorkerAreNotTakenForRanks) {
  scratch_.write("twice", R"("$@" & "$@"; wait)");
  EXPECT_THAT(lockstep("run $SCRIPTED --launcher 'sh twice'"),
              AllOf(Exits(2), Says("separate copies")));
}

// The worker ignores SIGTERM, has not yet called the harness, and hides behind a shell.
TEST_F(Fault, ASignalLeavesNoProcessAndNoFile) {
  scratch_.write("wrapper", R"(setsid "$@"; exit)");
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"TERM", 143}, {"KILL", 137}}) {
    EXPECT_THAT(sh("signal=" + std::string(signal) + R"sh(; rm -f hanging
      TRACER=$PWD $LOCKSTEP record $SCRIPTED --launcher 'sh wrapper' --env FAULT=hang-start \
        --json out.json &
      await '[ -e hanging ] && [ -n "$(traced)" ]' || exit 90
      kill -$signal $!; wait $!; code=$?
      await '[ -z "$(traced)" ]' || exit 91
      [ "$(ls -A | xargs)" = "hanging wrapper" ] || exit 92
      exit $code)sh"),
                Exits(code));
  }
}

}  // namespace
}  // namespace lockstep::test
