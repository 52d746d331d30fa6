#include "command/history.hpp"

namespace lockstep::test {
namespace {

class Runs : public History {
 protected:
  /// `add COST [FLAG...]` adds a result with a little noise.
  Finished with_runs(const std::string& script) const {
    return in_repo(R"sh(
      n=0
      result() { n=$((n + 1)); awk "BEGIN { print \"name,ms\\nsolve,\" $1 * (1 + $n * 7 % 5 / 500) }" > "$top/run.csv"; }
      add() { result $1; shift; "$LOCKSTEP" history "$top/runs" --add "$top/run.csv" "$@" >/dev/null; }
      study() { "$LOCKSTEP" history "$top/runs" --json "$top/out.json" "$@"; }
      )sh" + script);
  }

  nlohmann::json changes() const { return json().at("machines").at(0).at("changes"); }
};

TEST_F(Runs, AncestryOrdersThemAndThePrintedBisectFindsTheCulprit) {
  ASSERT_THAT(with_runs(R"sh(
      for i in $(seq 24); do
        if [ $i = 13 ]; then commit guilty 1.2; fi
        commit c$i
      done
      for i in $(seq 2 2 24) $(seq 1 2 23); do  # As a back-fill would.
        git checkout -q c$i
        "$LOCKSTEP" run ./worker --filter alpha --history "$top/runs" >/dev/null
      done
      git checkout -q trunk)sh"),
              Exits(0));
  EXPECT_THAT(with_runs("study --html \"$top/page.html\""),
              AllOf(Exits(0), Says("20.0% more time after a jump")));
  ASSERT_EQ(changes().size(), 1);
  EXPECT_EQ(changes()[0]["to"], trim(in_repo("git rev-parse c13").output));
  EXPECT_THAT(scratch_.read("page.html"),
              AllOf(HasSubstr("class=\"shade slower\""), HasSubstr("lockstep bisect")));

  // No build is known for a script, so those two are left to fill in.
  const std::string command =
      replace_all(replace_all(changes()[0]["bisect"], "BUILD", "true"), "WORKER", "worker");
  EXPECT_THAT(in_repo("PATH=$BIN:$PATH; " + command +
                      " --json \"$top/out.json\" --html \"$top/page.html\""),
              Exits(1));
  EXPECT_THAT(culprits(), ::testing::ElementsAre("guilty"));
  EXPECT_EQ(json()["path"][0]["to_place"], 2);
  EXPECT_THAT(scratch_.read("page.html"),
              AllOf(HasSubstr("The search"), HasSubstr("Change guilty")));
}

TEST_F(Runs, AStepNamesWhatChangedInTheFingerprint) {
  EXPECT_THAT(with_runs(R"sh(
      for i in $(seq 16); do
        [ $i = 9 ] && sleep 1 && export COST=1.5 OMPI_MCA_pml=ucx
        "$LOCKSTEP" run "$SCRIPTED" --filter alpha --history "$top/runs" >/dev/null
      done; study)sh"),
              AllOf(Says("OMPI_MCA_pml is now ucx"), Says("lockstep bisect --environments")));
}

TEST_F(Runs, ThePrintedBisectReadsTheSameFigure) {
  ASSERT_THAT(with_runs(R"sh(
      for i in $(seq 16); do
        echo "took $((100 + i % 3 + (i > 8) * 50))" > figure
        git add figure && commit c$i
        "$LOCKSTEP" run --command 'cat figure' --regex 'took ([0-9]+)' --unit ms --budget 1ms \
          --history "$top/runs" >/dev/null
      done; study)sh"),
              Exits(0));
  ASSERT_EQ(changes().size(), 1);
  const std::string command = replace_all(changes()[0]["bisect"], "BUILD", "true");
  EXPECT_THAT(in_repo("PATH=$BIN:$PATH; " + command + " --json \"$top/out.json\""), Exits(1));
  EXPECT_THAT(culprits(), ::testing::ElementsAre("c9"));
}

TEST_F(Runs, ParallelJobsLoseNothingAndDamageCostsOneRun) {
  EXPECT_THAT(with_runs("study"), AllOf(Exits(77), Says("holds no runs")));
  EXPECT_THAT(with_runs(R"sh(result 1
      for i in $(seq 20); do cp "$top/run.csv" "$top/run$i.csv"; done
      for i in $(seq 20) $(seq 20); do "$LOCKSTEP" history "$top/runs" --add "$top/run$i.csv" >/dev/null & done; wait
      echo '{"format": "lockstep-r' > "$top/runs/torn.json"; add 1 --label other --commit good; study)sh"),
              AllOf(Exits(0), Says("20 runs of 1 case"), Says("labelled other"),
                    Says("torn.json is damaged")));
}

TEST_F(Runs, WhatItLearnsSharpensTheStoredFigures) {
  const std::string check = R"("$LOCKSTEP" check "$top/run.csv" --json "$top/out.json")";
  ASSERT_THAT(
      with_runs(
          R"(for i in $(seq 12); do add 1; done; "$LOCKSTEP" record "$top/run.csv"; result 1.1)"),
      Exits(0));
  EXPECT_THAT(with_runs(check), Exits(3));
  EXPECT_THAT(with_runs(check + R"( --history "$top/runs")"),
              AllOf(Exits(1), Says("learnt from the history")));
  EXPECT_THAT(with_runs("study"), Says("13 runs"));

  const std::string gate = R"(COST=1.1 "$LOCKSTEP" check "$SCRIPTED" --gate-system)";
  ASSERT_THAT(
      with_runs(R"(for i in $(seq 8); do "$LOCKSTEP" run "$SCRIPTED" --history "$top/runs"; done
                           "$LOCKSTEP" record "$SCRIPTED")"),
      Exits(0));
  EXPECT_THAT(with_runs(gate), Exits(3));
  EXPECT_THAT(with_runs(gate + R"( --history "$top/runs")"),
              AllOf(Exits(1), Says("comes from the history")));
}

}  // namespace
}  // namespace lockstep::test
