#include "command/history.hpp"

namespace lockstep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

TEST_F(History, NamesTheCulpritAndLeavesTheRepositoryAlone) {
  const std::string state =
      "git status --short; git for-each-ref; git worktree list; cksum .git/index .git/HEAD";
  ASSERT_THAT(
      in_repo("commits 1 10 && commit guilty 1.05 && commits 12 16 && echo 9 > factors/start"),
      Exits(0));
  const std::string before = in_repo(state).output;
  EXPECT_THAT(bisect(), AllOf(Exits(1), Says("Change guilty\n      by Tester <tester@example.org>"),
                              Says("changes factors/guilty\n"),
                              Says("makes alpha/manual_time take 5.0% more time")));
  EXPECT_THAT(culprits(), ElementsAre("guilty"));
  EXPECT_EQ(json()["verdict"], "slower");
  EXPECT_NEAR(json()["culprits"][0]["cost_ratio"], 1.05, 1e-9);
  EXPECT_EQ(json()["culprits"][0]["cases"].size(), 1);  // beta did not move.
  EXPECT_EQ(builds(), 6);
  EXPECT_EQ(in_repo(state).output, before);

  EXPECT_THAT(bisect(), AllOf(Exits(1), Says("0 builds and 10 comparisons")));
}

TEST_F(History, TellsOfEachCulpritAtOnceAndGivesEachATableAndText) {
  ASSERT_THAT(in_repo("commit one 1.3 && commits 2 3 && commit two 1.1"), Exits(0));
  const Finished done = in_repo(
      "export CASES=\"$(seq -s ' ' -f alpha%gx 17)\"; bisect --good good --bad two --no-explain "
      "--as-built --markdown ../out.md");
  EXPECT_THAT(done, AllOf(Exits(1), Says("4 commits left for alpha"), Says("good: good (")));
  EXPECT_LT(done.output.find("lockstep: culprit for"), done.output.rfind("lockstep: confirming"));
  const std::string markdown = scratch_.read("out.md");
  const std::size_t second = markdown.rfind("**Culprit: ");
  EXPECT_THAT(markdown.substr(0, second),
              AllOf(HasSubstr("| 10.0 ms | 13.0 ms | +30.0% |"), HasSubstr("And 2 more cases.")));
  EXPECT_THAT(markdown.substr(second),
              AllOf(HasSubstr("| 13.0 ms | 14.3 ms | +10.0% |"),
                    HasSubstr("```markdown\nA bisect between good and two leads"),
                    HasSubstr("(`Change two`)")));
}

TEST_F(History, BlamesNothingIfTheEndsAgreeAndFindsAGainWhenAsked) {
  ASSERT_THAT(in_repo("commits 1 2 && commit gain 0.5 && commit c4"), Exits(0));
  EXPECT_THAT(bisect(), AllOf(Exits(0), Says("nothing is blamed"), Says("With --faster")));
  EXPECT_THAT(culprits(), IsEmpty());
  EXPECT_EQ(builds(), 2);
  EXPECT_THAT(bisect("--faster"), AllOf(Exits(1), Says("take 50.0% less time")));
  EXPECT_THAT(culprits(), ElementsAre("gain"));
  EXPECT_EQ(json()["verdict"], "faster");
  EXPECT_NEAR(json()["culprits"][0]["cost_ratio"], 0.5, 1e-9);
  EXPECT_NEAR(json()["culprits"][0]["interval"].at(1), 0.5087, 1e-4);
}

TEST_F(History, AStepAmongCommitsThatCannotBeMeasuredIsAShortList) {
  ASSERT_THAT(in_repo("commits 1 2 && touch broken && commit unbuilt 1.3 && rm broken && "
                      "echo export FAULT=crash-start > settings && commit crashing && "
                      "echo export FAULT=wrong > settings && commit wrong && "
                      "echo export CASES=beta > settings && commit lacking && "
                      "rm settings && commit mended && commit c8"),
              Exits(0));
  EXPECT_THAT(bisect(), AllOf(Exits(1), Says("one of the 5 commits"), Says("did not build"),
                              Says("The whole log is"), Says("2 + 2 came out as 5")));
  EXPECT_THAT(culprits(), ElementsAre("unbuilt crashing wrong lacking mended"));
  EXPECT_THAT(bisect("--skip c2"), Exits(1));
  EXPECT_THAT(culprits(), ElementsAre("c2 unbuilt crashing wrong lacking mended"));
  EXPECT_THAT(in_repo("bisect --good good --bad unbuilt"),
              AllOf(Exits(4), Says("the bad end"), Says("| broken")));
}

TEST_F(History, TwoStepsAreBothReportedAndACreepIsCalledThat) {
  ASSERT_THAT(in_repo("commit one 1.3 && commits 2 3 && commit two 1.1 && "
                      "for i in $(seq 8); do commit slow$i 1.006; done"),
              Exits(0));
  EXPECT_THAT(in_repo("bisect --good good --bad two"), Exits(1));
  EXPECT_THAT(culprits(), UnorderedElementsAre("one", "two"));
  EXPECT_THAT(in_repo("bisect --good two --bad HEAD"),
              AllOf(Exits(1), Says("A slow creep over the 8 commits")));
  EXPECT_THAT(culprits(), IsEmpty());
  EXPECT_NEAR(json()["creeps"][0]["cost_ratio"], 1.049, 1e-3);
}

TEST_F(History, GoesInsideAMergeUnlessTheMergeItselfIsGuilty) {
  ASSERT_THAT(
      in_repo("git checkout -qb topic && commit t1 && commit guilty 1.2 && commit t3 && "
              "git checkout -q trunk && commit gain 0.95 && git merge -q topic -m 'Change merge'"),
      Exits(0));
  EXPECT_THAT(bisect(), AllOf(Exits(1), Says("brought in by the merge")));
  EXPECT_THAT(culprits(), ElementsAre("guilty"));

  ASSERT_THAT(in_repo("git tag -f good && git checkout -qb other HEAD~ && commit o1 && git "
                      "checkout -q trunk && "
                      "git merge -q --no-commit other && commit resolution 1.2"),
              Exits(0));
  EXPECT_THAT(bisect(), Exits(1));
  EXPECT_THAT(culprits(), ElementsAre("resolution"));
}

TEST_F(History, ReleaseTagsNeedNotBeAncestors) {
  ASSERT_THAT(in_repo("git branch -m develop && git checkout -qb release-1 && commit patch 0.9 && "
                      "git checkout -q develop && commit c1 && commit guilty 1.2 && commit c3 && "
                      "git checkout -qb release-2 && commit bump"),
              Exits(0));
  EXPECT_THAT(in_repo("bisect --good patch --bad bump"),
              AllOf(Exits(1), Says("the ends were cut from"), Says("the lack of")));
  EXPECT_THAT(culprits(), ElementsAre("guilty", "patch"));
}

TEST_F(History, ASquashedReleaseIsSearchedOnTheDevelopmentBranch) {
  ASSERT_THAT(
      in_repo(
          "git checkout -qb develop && commits 1 2 && commit guilty 1.2 && commits 4 6 && "
          "commit later 2 && git checkout -q trunk && git merge -q --squash c5 && commit release"),
      Exits(0));
  EXPECT_THAT(bisect(), Exits(1));
  EXPECT_THAT(culprits(), ElementsAre("guilty"));
  EXPECT_THAT(in_repo("git branch -m develop next && bisect --good good --bad HEAD"), Exits(1));
  EXPECT_THAT(culprits(), ElementsAre("release"));
}

TEST_F(History, ResumesAfterAKillWithoutRepeatingWork) {
  ASSERT_THAT(in_repo("commits 1 4 && commit guilty 1.2 && commits 6 16"), Exits(0));
  // The fifth build kills the run that asked for it.
  const std::string killing =
      R"sh(export ALSO="[ \$(wc -l < $top/builds) != 5 ] || kill -KILL \$(cat $top/pid)"
      LOCKSTEP=$top/noting-pid bisect --good good --bad HEAD)sh";
  scratch_.write("noting-pid", "#!/bin/sh\necho $$ > ../pid; exec " BIN_DIR "/lockstep \"$@\"\n");
  ASSERT_THAT(in_repo("chmod +x ../noting-pid; " + killing), Exits(137));
  EXPECT_THAT(bisect(), AllOf(Exits(1), Says("going on from"), Says("2 builds and 5 comparisons")));
  EXPECT_THAT(culprits(), ElementsAre("guilty"));
}

TEST_F(History, NeitherBuildsNorReadingsOutliveAReplacedLibrary) {
  ASSERT_THAT(in_repo("commits 1 4 && echo 1 > ../library"), Exits(0));
  const std::string bisect = R"(export ALSO="cp $top/library factors"; bisect --good good --bad )";
  EXPECT_THAT(in_repo(bisect + "c2"), Exits(0));
  EXPECT_THAT(in_repo("echo 2 > ../library; " + bisect + "c4"), Exits(0));

  // An unfinished search has found a step, which the next library does not have.
  ASSERT_THAT(in_repo("commit c5 && commit c6 && echo 'test ! -e factors/c5 || echo 2 > factors/x' "
                      "> ../library"),
              Exits(0));
  const std::string scripted = R"(export ALSO=". $top/library"; bisect --good good --bad c6 )";
  ASSERT_THAT(in_repo(scripted + "--build-only --max-builds 2"), Exits(0));
  ASSERT_THAT(in_repo(scripted + "--no-build"), Exits(3));
  EXPECT_THAT(in_repo("echo true > ../library; " + scripted),
              AllOf(Exits(0), Says("going on from")));
}

TEST_F(History, ABuildThatFailedByChanceIsTriedAgainOnResuming) {
  ASSERT_THAT(in_repo("commit c1 && commit guilty 1.2 && commits 3 8"), Exits(0));
  const std::string full_disk =
      R"(export ALSO='[ -e factors/c3 ] || [ ! -e factors/guilty ] || touch broken'; )";
  ASSERT_THAT(in_repo(full_disk + "bisect --good good --bad HEAD --build-only"), Exits(0));
  // Without this build, the search cannot finish.
  ASSERT_THAT(in_repo("rm $(grep -l $(git rev-parse --short=12 c1) ../cache/builds/*.json)"),
              Exits(0));
  ASSERT_THAT(bisect("--no-build"), Exits(3));
  EXPECT_THAT(bisect(), Exits(1));
  EXPECT_THAT(culprits(), ElementsAre("guilty"));
}

TEST_F(History, BuildsOnOneNodeAndMeasuresOnAnother) {
  ASSERT_THAT(in_repo("commits 1 4 && commit guilty 1.2 && commits 6 8"), Exits(0));
  EXPECT_THAT(bisect("--no-build"), AllOf(Exits(4), Says("--build-only")));
  EXPECT_THAT(bisect("--build-only --max-builds 3"),
              AllOf(Exits(0), Says("3 built, 0 broken, 6 left")));
  EXPECT_THAT(bisect("--no-build"), AllOf(Exits(3), Says("Narrowed to the 4 commits")));
  EXPECT_THAT(culprits(), IsEmpty());
  EXPECT_THAT(bisect("--build-only"), AllOf(Exits(0), Says("3 built")));
  EXPECT_EQ(builds(), 6);
  EXPECT_THAT(
      in_repo("LOADEDMODULES=other CPATH=/elsewhere bisect --good good --bad HEAD --no-build"),
      Exits(1));
  EXPECT_THAT(culprits(), ElementsAre("guilty"));
  EXPECT_EQ(builds(), 6);
}

TEST_F(History, TwoRunsShareTheirBuildsAndPruningSparesWhatIsInUse) {
  ASSERT_THAT(in_repo("commit guilty 1.2"), Exits(0));
  const Finished both = in_repo(R"(export ALSO='sleep 0.5'
      bisect --good good --bad HEAD --state ../one.json >/dev/null 2>&1 &
      await '[ -e ../builds ]' && $LOCKSTEP cache prune --all
      bisect --good good --bad HEAD --state ../two.json; wait $!)");
  EXPECT_THAT(both, AllOf(Exits(1), Says("another run is using the cache"), Says("makes alpha")));
  EXPECT_EQ(builds(), 2);

  EXPECT_THAT(lockstep("cache"), AllOf(Exits(0), Says("2 items"), Says("of repo")));
  EXPECT_THAT(
      sh("touch -d '40 days ago' $(ls cache/builds/*.json | head -n 1); $LOCKSTEP cache prune"),
      Says("Removed 1 item"));
  EXPECT_THAT(bisect(), Says("1 build and"));
  EXPECT_THAT(lockstep("cache prune --all"), Says("Removed 2 items"));
  EXPECT_EQ(sh("find cache/builds cache/checkouts -mindepth 1; ls cache/bisects | wc -l").output,
            "1\n");
}

TEST_F(History, NoRunMeasuresWhileAnotherBuildsUnlessItIsPartOfThatBuild) {
  ASSERT_THAT(in_repo("commit c1"), Exits(0));
  EXPECT_THAT(in_repo(R"(
      export ALSO="$LOCKSTEP run $SCRIPTED && touch $top/began &&
        timeout 20 sh -c 'until grep -qs waiting $top/said; do sleep 0.05; done' && echo built >> $top/order"
      bisect --good good --bad HEAD --build-only --max-builds 1 &
      await '[ -e ../began ]' && $LOCKSTEP run $SCRIPTED > ../said 2>&1 && echo measured >> ../order
      wait; cat ../said)"),
              Says("waiting for another run on this host to finish building"));
  EXPECT_EQ(scratch_.read("order"), "built\nmeasured\n");
}

TEST_F(History, MistakesAreNamed) {
  ASSERT_THAT(in_repo("commit guilty 1.2 && echo precious > ../notes"), Exits(0));
  EXPECT_THAT(in_repo("bisect --good HEAD --bad good"), AllOf(Exits(2), Says("older")));
  EXPECT_THAT(in_repo("bisect --good good --bad nonesuch"), AllOf(Exits(2), Says("not a commit")));
  EXPECT_THAT(bisect("--state ../notes --restart"), AllOf(Exits(2), Says("is damaged")));
  EXPECT_EQ(scratch_.read("notes"), "precious\n");
  ASSERT_THAT(bisect("--state ../state --budget 1ms"), AllOf(Exits(3), Says("larger --budget")));
  EXPECT_THAT(bisect("--state ../state --faster"), AllOf(Exits(2), Says("another bisect")));
  EXPECT_THAT(bisect("--state ../state"), Exits(1));
  EXPECT_THAT(lockstep("bisect --repo repo --good good --bad HEAD --build true --worker $SCRIPTED"),
              AllOf(Exits(2), Says("nothing that is run comes from")));
  EXPECT_THAT(lockstep("bisect --kokkos . --good good --bad HEAD"),
              AllOf(Exits(2), Says("not a git repository")));
}

TEST_F(History, GitBisectRunSkipsWhatIsBrokenAndStopsAtAMistake) {
  ASSERT_THAT(
      in_repo("cp -r . ../old && commits 1 2 && echo exit 1 > settings && commit crashing && "
              "rm settings && mv worker .. && commit missing && mv ../worker . && commit c5 && "
              "commit guilty 1.2 && commit c7 && git bisect start HEAD good"),
      Exits(0));
  EXPECT_THAT(in_repo("git bisect run $LOCKSTEP compare ../old/worker worker --git-bisect && "
                      "git log -1 --format='first: %s' bisect/bad"),
              AllOf(Exits(0), Says("first: Change guilty")));
  const std::string compare = "$LOCKSTEP compare --git-bisect $SCRIPTED ";
  EXPECT_THAT(sh(compare + "missing"), Exits(125));
  EXPECT_THAT(sh(compare + "$SCRIPTED --b-env FAULT=wrong"), Exits(125));
  EXPECT_THAT(sh(compare + "$SCRIPTED --budget 1ms"), Exits(125));
  EXPECT_THAT(sh(compare + "$SCRIPTED --no-such-flag"), Exits(128));
  EXPECT_THAT(sh(compare + "$SCRIPTED --filter nothing"), Exits(128));
  EXPECT_THAT(sh("$LOCKSTEP check $SCRIPTED --git-bisect"), AllOf(Exits(128), Says("no baseline")));
}

/// Drivers v1 to v6, of which v4 and later take three times as long.
class Environments : public CommandTest {
 protected:
  void write_list(bool with_costs) const {
    std::string list;
    for (int i = 1; i <= 6; ++i) {
      list += "[[environment]]\nname = 'v" + std::to_string(i) + "'\n";
      if (with_costs && i >= 4) list += i == 4 ? "container = 'env COST=3'\n" : "env.COST = 3\n";
    }
    scratch_.write("list.toml", list);
  }
};

TEST_F(Environments, AListIsSearchedInLockStep) {
  write_list(true);
  const std::string bisect = "bisect --environments list.toml --worker $SCRIPTED";
  EXPECT_THAT(lockstep(bisect), AllOf(Exits(1), Says("v4 makes alpha")));
  EXPECT_EQ(json()["culprits"][0]["commits"], nlohmann::json({"v4"}));
  EXPECT_THAT(lockstep(bisect + " --bad v3"), Exits(0));
  EXPECT_THAT(lockstep(bisect + " --bad V3"), AllOf(Exits(2), Says("Did you mean 'v3'")));
}

TEST_F(Environments, AFolderThatSuppliesNoLibraryIsRefused) {
  scratch_.write("list.toml",
                 "[[environment]]\nname = 'own'\nlibraries = 'own'\n"
                 "[[environment]]\nname = 'empty'\nlibraries = 'empty'\n");
  EXPECT_THAT(sh("mkdir own empty && cp " BUILD_DIR "/tests/libpairs.so own && $LOCKSTEP bisect "
                 "--environments list.toml --worker $BIN/library-worker --budget 1ms"),
              AllOf(Exits(4), Says("empty loads no library from"), Not(Says("own loads no"))));
}

TEST_F(Environments, StepModeSaysWhatToInstallAndConfirmsOnASecondVisit) {
  write_list(false);
  const std::string step = "bisect --environments list.toml --worker $SCRIPTED --step";
  std::vector<std::string> asked;
  Finished last = lockstep(step);
  while (last.code == 3 && asked.size() < 9) {
    const std::string& next = asked.emplace_back(json().at("to_install"));
    last = sh(join({next >= "v4" ? "COST=3" : "", "OMP_DRIVER=" + next, "$LOCKSTEP", step,
                    "--json out.json --installed", next},
                   " "));
    EXPECT_THAT(last, Not(Says("Warning")));
  }
  EXPECT_THAT(asked, ElementsAre("v1", "v6", "v3", "v4", "v3", "v4"));
  EXPECT_THAT(last, AllOf(Exits(1), Says("v4 makes alpha")));
  EXPECT_THAT(lockstep(step), Exits(1));
  EXPECT_THAT(sh("OMP_DRIVER=v1 $LOCKSTEP " + step + " --installed v2"),
              Says("Is v2 really installed?"));
}

TEST_F(History, ACommandsCommitThatDoesNotBuildIsSkipped) {
  ASSERT_THAT(in_repo("commits 1 3 && touch broken && commit c4 && rm broken && commit c5 && "
                      "commit c6 1.5 && commits 7 8"),
              Exits(0));
  EXPECT_THAT(in_repo("$LOCKSTEP bisect --repo . --good good --bad HEAD --build '! ls broken' "
                      "--json ../out.json "
                      "--command './worker --benchmark_format=json' --no-explain"),
              AllOf(Exits(1), Says("did not build")));
  EXPECT_THAT(culprits(), ::testing::ElementsAre("c6"));
}

TEST_F(History, ASearchGoesOnOnlyWithItsOwnMethodAndKeepsItsState) {
  ASSERT_THAT(in_repo("commit c1 && commit c2 1.5"), Exits(0));
  ASSERT_THAT(bisect("--as-built --budget 1ms"), Exits(3));
  EXPECT_THAT(bisect("--budget 1ms"), AllOf(Exits(3), Not(Says("going on from"))));
  EXPECT_THAT(bisect("--as-built --budget 1ms"), AllOf(Exits(3), Says("going on from")));
  EXPECT_THAT(bisect("--state ../out.json"), AllOf(Exits(2), Says("would overwrite")));
  EXPECT_TRUE(fs::exists(scratch_.path() / "out.json"));
}

}  // namespace
}  // namespace lockstep::test
