#include "command/history.hpp"

namespace lockstep::test {
namespace {

/// The scripts of ci/recipes, as the workflows call them.
class Recipes : public History {
 protected:
  Finished in_job(const std::string& script) const {
    return in_repo("PATH=$BIN:" + shell_quote(SOURCE_DIR "/ci/recipes") + R"sh(:$PATH
      export GITHUB_STEP_SUMMARY=$top/summary GITHUB_ACTIONS=true LOCKSTEP_REPORTS=$top/reports
      )sh" + script);
  }
};

TEST_F(Recipes, APullRequestIsGatedAgainstWhereItForked) {
  ASSERT_THAT(in_repo("git checkout -qb topic && commit slow 1.2 && git checkout -q trunk && "
                      "commit slower 2 && git checkout -q topic"),
              Exits(0));
  const std::string gate =
      "pull-request trunk --command './worker --benchmark_format=json' --build true";
  EXPECT_THAT(in_job(gate + " --filter beta"), Exits(0));
  EXPECT_THAT(in_job(gate), Exits(1));
  EXPECT_THAT(scratch_.read("summary"),
              AllOf(HasSubstr("Lockstep: slower"), HasSubstr("20.0% more time")));
  EXPECT_THAT(in_job(gate + " --budget 1ms"), AllOf(Exits(3), Says("not verified")));

  // The old side is steady, and the new one 2% more on average, which is just the threshold.
  scratch_.write(
      "repo/near",
      R"sh(cat factors/start > /dev/null; test -e factors/slow || { echo took 100; exit; }
      echo >> ../launches; echo took $((100 + $(wc -l < ../launches) % 3 - 1 + 2)))sh");
  const std::string near =
      "pull-request trunk --command 'sh near' --regex 'took (.*)' --unit s --build true";
  EXPECT_THAT(in_job(near), AllOf(Exits(0), Says("::warning::"), Says("is at most")));
  EXPECT_THAT(in_job("LOCKSTEP_FAIL_UNDECIDED=1 " + near), Exits(3));
  EXPECT_THAT(in_job("pull-request nowhere worker"), AllOf(Exits(2), Says("Fetch")));
}

TEST_F(Recipes, AGateThatIsKilledOrGetsNoNodesNeitherPassesNorIsSlower) {
  for (const char* ending : {"exit 0", "exit 1"}) {  // As salloc ends in those two cases.
    scratch_.write("stand-in/salloc", std::string("#!/bin/sh\n") + ending);
    EXPECT_THAT(in_job("chmod +x ../stand-in/salloc; PATH=$top/stand-in:$PATH slurm-gate -N1 "
                       "--command ./worker --against HEAD --build true"),
                AllOf(Exits(4), Says("no allocation")));
  }
}

TEST_F(Recipes, ANightWithASlowerCellStillAddsToTheHistory) {
  scratch_.write("repo/plan.toml", "worker = '" BIN_DIR "/scripted-worker'\nenv.COST = [1, 2]\n");
  EXPECT_THAT(in_job("nightly plan.toml history $SCRIPTED"),
              AllOf(Exits(1), Says("1 run of 2 cases")));
  EXPECT_THAT(scratch_.read("reports/matrix.html"), HasSubstr("class=\"heat slower\""));
  EXPECT_THAT(scratch_.read("summary"),
              AllOf(HasSubstr("COST went from 1 to 2"), HasSubstr("at least 10 runs")));
}

}  // namespace
}  // namespace lockstep::test
