#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

using ::testing::ContainsRegex;

/// The two builds of tests/planted/causes, in which each cause is about half of a step.
class Explain : public CommandTest {
 protected:
  void SetUp() override {
    if (std::string_view(MPIEXEC).empty()) GTEST_SKIP() << "the planted causes are built with MPI";
  }

  static std::string pair(const std::string& filter, int other_work = 1000) {
    return " $BIN/causes-old $BIN/causes-new --env OTHER_WORK=" + std::to_string(other_work) +
           " --env OMP_NUM_THREADS=1 --filter '^(" + filter + ")$' ";
  }

  void expect_cause(const std::string& name, const std::string& kind, const std::string& place,
                    const std::string& detail) const {
    SCOPED_TRACE(row(name).at("causes").dump() + row(name).at("profile").dump());
    const nlohmann::json causes = row(name).at("causes");
    ASSERT_FALSE(causes.empty());
    EXPECT_EQ(causes[0].at("kind"), kind);
    EXPECT_EQ(causes[0].at("name"), place);
    EXPECT_THAT(causes[0].at("detail").get<std::string>(), ContainsRegex(detail));
    EXPECT_NEAR(causes[0].at("cost_share"), 1, 0.3);
  }
};

using TimedExplain = Explain;

TEST_F(TimedExplain, NamesEachKindOfCauseInOneProcess) {
  ASSERT_THAT(
      lockstep("explain" +
               pair("inlining|vectorization|fence|deep_copy|allocation|atomic|calls|library") +
               "--as-built --budget 200s --html page.html"),
      Exits(1));
  expect_cause("inlining", "inlining", "pair force",
               "pair_energy is no longer inlined into the timed step .suite.cpp:");
  expect_cause("vectorization", "vectorization", "scale", "from vector to scalar");
  expect_cause("fence", "fence", "fences", "in the timed step");
  expect_cause("deep_copy", "deep_copy", "deep copies", "went from 1 to 3 a step");
  expect_cause("allocation", "allocation", "allocations", "from 0 to 100 a step.*visit_neighbors");
  expect_cause("atomic", "atomic", "histogram", "new atomic");
  expect_cause("calls", "identical", "chain", "called more often");
  expect_cause("library", "division", "relax in libsolver", "new division");
  EXPECT_THAT(scratch_.read("page.html"), ContainsRegex("<code class=\"slower\">v?[f]?div"));
  EXPECT_EQ(sh("$LOCKSTEP report out.json --html -").output, scratch_.read("page.html"));
}

TEST_F(TimedExplain, NamesAnExtraMpiCallAndAnImbalance) {
  const std::string two_ranks = "--env WITH_MPI=1 --launcher '" MPIEXEC " -n 2'";
  // A message's time can triple when a host moves its virtual CPUs apart. The ratio to explain
  // stays put only if the old step is mostly messages too.
  ASSERT_THAT(lockstep("explain" + pair("mpi_call", 100) + two_ranks), Exits(1));
  expect_cause("mpi_call", "mpi", "MPI_Allreduce", "from 0 to 20 a step");
  ASSERT_THAT(lockstep("explain" + pair("imbalance") + two_ranks), Exits(1));
  expect_cause("imbalance", "imbalance", "imbalance between ranks", "chain.* on rank 1 ");
}

TEST_F(Explain, AFailingGateLeadsWithTheCauseEvenWithoutBinutils) {
  scratch_.write("bin/objdump", "#!/bin/sh\nexit 127\n");
  EXPECT_THAT(sh("chmod +x bin/objdump; ln bin/objdump bin/addr2line; PATH=$PWD/bin:$PATH "
                 "$LOCKSTEP compare" +
                 pair("library") + "--as-built --json out.json --markdown out.md"),
              AllOf(Exits(1), Says("Likely cause: relax in libsolver, with "),
                    Says("new executable: " BIN_DIR "/causes-new")));
  expect_cause("library", "function", "relax in libsolver", "");
  EXPECT_THAT(scratch_.read("out.md"),
              ContainsRegex("\\*\\*\n\n- Likely cause: relax in libsolver"));
}

TEST_F(Explain, AGateThatPassesProfilesNothing) {
  scratch_.write("lockstep.toml",
                 "[[waiver]]\ncases = 'library'\nreason = 'meant'\nexpires = 2999-01-01");
  EXPECT_THAT(lockstep("compare" + pair("library") + "--as-built"), Exits(0));
  EXPECT_TRUE(row("library").at("profile").is_null());
  EXPECT_THAT(lockstep("compare" + pair("calls") + "--as-built --no-explain"), Exits(1));
  EXPECT_TRUE(row("calls").at("profile").is_null());
}

TEST_F(Explain, ItsFailureLeavesTheVerdictAlone) {
  scratch_.write("picky",
                 R"(case $LOCKSTEP_SETTINGS in *liblockstep-profiler*) exit 9; esac; exec "$@")");
  const std::string flags = "--as-built --threshold 20% --launcher 'sh picky'";
  EXPECT_THAT(lockstep("compare" + pair("library") + flags),
              AllOf(Exits(1), Says("could not be profiled"), Says("code 9")));
  EXPECT_THAT(lockstep("explain" + pair("none") + flags),
              AllOf(Exits(0), Says("could not be profiled")));
}

TEST_F(TimedExplain, UnchangedWorkHasNoCause) {
  EXPECT_THAT(lockstep("explain" + pair("none") + "--threshold 20%"),
              AllOf(Exits(0), Says("Nothing stands out")));
  EXPECT_EQ(row("none").at("profile").at("counts").at(0).at("name"), "launches of other work");
}

TEST_F(Explain, ABisectsCulpritHasItsCause) {
  const auto environment = [](const std::string& side) {
    return "[[environment]]\nname = '" + side +
           "'\nenv.LD_LIBRARY_PATH = '" BUILD_DIR "/tests/planted/causes/" + side + "'\n";
  };
  scratch_.write("list.toml", environment("old") + environment("new"));
  EXPECT_THAT(
      lockstep(
          "bisect --environments list.toml --worker $BIN/causes-old --filter library --as-built"),
      AllOf(Exits(1), Says("Likely cause: relax in libsolver"), Says("new executable")));
  EXPECT_EQ(json().at("culprits").at(0).at("causes").at(0).at("kind"), "division");
}

TEST_F(TimedExplain, AnUnmodifiedProgramHasItsCountsAndCopies) {
  EXPECT_THAT(lockstep("compare --commands $BIN/kokkos-program \"COPIES=40 $BIN/kokkos-program\" "
                       "--env OMP_NUM_THREADS=1 --threshold 20%"),
              AllOf(Exits(1), Says("deep copies went from 0 to 400 a launch")));
  EXPECT_EQ(row("wall").at("causes").at(0).at("kind"), "deep_copy");
}

}  // namespace
}  // namespace lockstep::test
