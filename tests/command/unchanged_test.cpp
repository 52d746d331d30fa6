// These tests are about the cases that are not timed, because both sides run the same.

#include "command/history.hpp"
#include "command/suite.hpp"

namespace lockstep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Each case's time is what a function in work.cpp returns. The program has a version stamp, and
/// notes each launch that runs a case in the file `runs`.
class Unchanged : public Suite {
 protected:
  void SetUp() override {
    Suite::SetUp();
    scratch_.write("project/suite/CMakeLists.txt", R"(
execute_process(COMMAND git -C ${PROJECT_SOURCE_DIR} log -1 --format=%h OUTPUT_VARIABLE hash OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND git -C ${PROJECT_SOURCE_DIR} log -1 --format=%s OUTPUT_VARIABLE subject OUTPUT_STRIP_TRAILING_WHITESPACE)
set(mode 1)
configure_file(version.cpp.in version.cpp)
add_executable(bench work.cpp bench.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
# A sanitizer's start-up lists every variable and string, so any edit would change it.
target_compile_options(bench PRIVATE -O2 -fno-sanitize=all)
target_compile_definitions(bench PRIVATE SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(bench PRIVATE Lockstep::main)
lockstep_add_gate(NAME speed WORKER bench AGAINST main ARGS --no-explain)
)");
    scratch_.write("project/suite/version.cpp.in", R"(#include <string>
std::string git_hash = "@hash@";
const char* git_revision = "@hash@";
std::string git_subject = R"text(@subject@)text";
std::string mode = "@mode@";
)");
    scratch_.write("project/suite/input.txt", "1\n");
    scratch_.write("project/suite/work.cpp", R"(#include <fstream>
#include <string>
extern std::string mode;
double shared = 1;
double first() { return 1; }
double second() { return std::stod(mode); }
double third() { double cost = 0; std::ifstream(SOURCES "/input.txt") >> cost; return cost; }
double fourth() { return shared; }
)");
    scratch_.write("project/suite/bench.cpp", R"(#include <benchmark/benchmark.h>
#include <cstdio>
double first(), second(), third(), fourth();
// Unnamed data of a sanitized worker counts as part of the last variable, so no case may use that.
double last_variable = 1;
static void run(benchmark::State& state, double (*cost)()) {
  if (const char* runs = std::getenv("RUNS")) std::system((std::string("echo >> ") + runs).c_str());
  for (auto _ : state) state.SetIterationTime(0.01 * cost());
}
BENCHMARK_CAPTURE(run, first, first)->UseManualTime();
BENCHMARK_CAPTURE(run, second, second)->UseManualTime();
BENCHMARK_CAPTURE(run, third, third)->UseManualTime()->Iterations(3);
BENCHMARK_CAPTURE(run, fourth, fourth)->UseManualTime();
)");
    ASSERT_THAT(in_project("commit && git switch -qc change"), Exits(0));
  }

  /// Commits the edit, under a subject of another length, and builds it.
  Finished after(const std::string& edit, const std::string& command = "") const {
    return in_project("unset LOCKSTEP_TIME_ALL; " + edit + R"(
      git add -A
      git -c user.name=test -c user.email=test@example.org commit -q --allow-empty -m "Change more than a short subject tells"
      )" + (command.empty() ? "check build/suite/bench --against main" : command));
  }

  std::vector<std::string> unchanged() const {
    std::vector<std::string> names;
    const nlohmann::json rows = json().at("cases");
    for (const nlohmann::json& each : rows) {
      if (each.value("unchanged", false))
        names.push_back(split(each.at("name").get<std::string>(), '/').at(1));
    }
    return names;
  }

  static constexpr const char* add_dead_code =
      "sed -i '/^double shared/i double unused(double x) { return 2.5 * x + std::stoi(\"3\"); }' "
      "suite/work.cpp";
  static constexpr const char* double_first = "sed -i '/first/s/return 1/return 2/' suite/work.cpp";
};

TEST_F(Unchanged, AStampAndDeadCodeLeaveNothingToTimeAndThenNothingToRun) {
  const Finished first = after("export RUNS=$top/runs");
  EXPECT_THAT(
      first,
      AllOf(Exits(0), Says("0 of 4 cases run changed code. 4 are unchanged."),
            Says("Ignored as a version stamp: the commit's hash in a string, version.cpp.")));
  EXPECT_THAT(unchanged(), ElementsAre("first", "second", "third", "fourth"));
  EXPECT_EQ(verdict("run/first"), "same");
  EXPECT_TRUE(row("run/first").at("cost_ratio").is_null());

  ASSERT_THAT(sh("rm runs"), Exits(0));
  EXPECT_THAT(after("export RUNS=$top/runs; " + std::string(add_dead_code)), Exits(0));
  EXPECT_EQ(unchanged().size(), 4);
  EXPECT_FALSE(fs::exists(scratch_.path() / "runs"));
  EXPECT_THAT(sh("$LOCKSTEP report out.json"), Says("4 cases are unchanged"));
}

TEST_F(Unchanged, FootprintsServeAnotherCopyOfLockstep) {
  ASSERT_THAT(after("export RUNS=$top/runs"), Exits(0));
  EXPECT_THAT(
      after("export RUNS=$top/runs; rm $RUNS; mkdir $top/copy; "
            "cp $LOCKSTEP ${LOCKSTEP%/*}/liblockstep-*.so $top/copy; echo >>$top/copy/lockstep; "
            "PATH=$top/copy:$PATH"),
      Exits(0));
  EXPECT_EQ(unchanged().size(), 4);
  EXPECT_FALSE(fs::exists(scratch_.path() / "runs"));
}

// GitLab keeps a cache only if it lies in the checkout.
TEST_F(Unchanged, ACacheInTheProjectIsNoDifferenceBetweenTheSides) {
  EXPECT_THAT(after("echo /.cache >>.gitignore; mkdir -p .cache/objects; "
                    "export LOCKSTEP_CACHE=$PWD/.cache CCACHE_DIR=$PWD/.cache/objects"),
              AllOf(Exits(0), Says("4 are unchanged")));
}

TEST_F(Unchanged, OnlyTheCaseThatRunsAChangedFunctionIsTimed) {
  EXPECT_THAT(after(double_first),
              AllOf(Exits(1), Says("1 of 4 cases runs changed code: `first`. 3 are unchanged.")));
  EXPECT_NEAR(ratio("run/first"), 2, 0.01);
  EXPECT_THAT(row("run/first").at("changed"), ElementsAre("first"));
  EXPECT_THAT(unchanged(), ElementsAre("second", "third", "fourth"));
}

TEST_F(Unchanged, ANopDoesNotBecomePaddingWhenItsFunctionMoves) {
  scratch_.write("project/suite/odd.hpp", R"(#ifdef __x86_64__
#define BEFORE_THE_END "7"
#else
#define BEFORE_THE_END "4"
#endif
asm(".pushsection .text; .p2align 4; .skip " BEFORE_THE_END "; .type odd, %function; odd: nop; ret; .size odd, . - odd; .popsection");
extern "C" void odd();
)");
  ASSERT_THAT(in_project(R"sh(git switch -q main &&
    sed -i -e '1i #include "odd.hpp"' -e '/first/s/return 1/odd(); &/' suite/work.cpp && commit && git switch -qC change)sh"),
              Exits(0));
  EXPECT_THAT(after("sed -i 's/.skip /&0 * /' suite/odd.hpp"), Exits(0));
  EXPECT_EQ(unchanged().size(), 4);
}

TEST_F(Unchanged, NeitherItsPathNorAnEarlierAllocationMakesAnUnlinkedProgramSlower) {
  scratch_.write("project/suite/work.cpp", R"(#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
void* volatile earlier = std::malloc(8000);
void* volatile later = std::malloc(8000);
double first() { return reinterpret_cast<std::uintptr_t>(later) % 32 == 0 ? 1 : 1.5; }
double second() { return 0.01 * std::strlen(program_invocation_name); }
double third() { return 1; }
double fourth() { return 1; }
)");
  ASSERT_THAT(in_project(R"sh(git switch -q main &&
    sed -i -e 's/Lockstep::main/benchmark::benchmark_main/' -e '1i find_package(benchmark REQUIRED)' suite/CMakeLists.txt &&
    commit && git switch -qC change)sh"),
              Exits(0));
  EXPECT_THAT(after("sed -i '/earlier/s/8000/8016/' suite/work.cpp",
                    "build && lockstep check build/suite/bench --against main --json $top/out.json "
                    "--filter 'first|second' --threshold 10%"),
              AllOf(Exits(0), Says("unlinked")));
  EXPECT_NEAR(ratio("run/first"), 1, 0.02);
  EXPECT_NEAR(ratio("run/second"), 1, 1e-6);
}

TEST_F(Unchanged, AnInputInTheSourcesCounts) {
  ASSERT_THAT(after(""), Exits(0));
  EXPECT_THAT(after("echo 2 > suite/input.txt"), AllOf(Exits(1), Says("suite/input.txt")));
  EXPECT_THAT(unchanged(), ElementsAre("first", "second", "fourth"));
}

TEST_F(Unchanged, AnOptionBesideTheStampIsNoStamp) {
  EXPECT_THAT(after("sed -i 's/mode 1/mode 2/' suite/CMakeLists.txt"),
              AllOf(Exits(1), Says("Start-up has changed")));
  EXPECT_EQ(verdict("run/second"), "slower");
  EXPECT_THAT(unchanged(), IsEmpty());
}

TEST_F(Unchanged, AVariableThatAnEarlierCaseSetsCounts) {
  EXPECT_THAT(after("sed -i '/first/s/return 1/shared = 2; &/' suite/work.cpp"), Exits(1));
  EXPECT_EQ(verdict("run/fourth"), "slower");
  EXPECT_THAT(unchanged(), ElementsAre("second", "third"));
}

TEST_F(Unchanged, SoDoesOneThatItNoLongerSets) {
  ASSERT_THAT(
      in_project(
          "git switch -q main && sed -i '/first/s/return 1/shared = 0.5; &/' suite/work.cpp &&"
          "commit && git switch -qC change"),
      Exits(0));
  EXPECT_THAT(after("sed -i 's/shared = 0.5; //' suite/work.cpp"), Exits(1));
  EXPECT_EQ(verdict("run/fourth"), "slower");
}

TEST_F(Unchanged, SoDoesAContainerThatItFills) {
  ASSERT_THAT(in_project(R"sh(git switch -q main &&
    sed -i -e '1i #include <set>' -e '/^double shared/a std::set<int> keys;' \
      -e '/first/i [[gnu::noipa]] void fill(std::set<int>& all, int count) { while (count > 0) all.insert(count--); }' \
      -e '/first/s/return 1/fill(keys, 1); &/' -e 's/return shared/return 1 + keys.size()/' suite/work.cpp &&
    commit && git switch -qC change)sh"),
              Exits(0));
  EXPECT_THAT(after("sed -i 's/keys, 1/keys, 3/' suite/work.cpp"), Exits(1));
  EXPECT_EQ(verdict("run/fourth"), "slower");
}

TEST_F(Unchanged, CasesThatDependOnAnEarlierOneShareALaunchAndKeepTheirOwnFootprints) {
  // Alone, only `third` calls `helper`. After `first`, `fourth` does too.
  scratch_.write("project/suite/work.cpp", R"(#include <cstdlib>
double shared = 1;
[[gnu::noipa]] double helper() { return 1; }
double first() { if (shared == 1) std::system("printf . >>${LAUNCHES:-/dev/null}"); shared = 2; return 1; }
double second() { return shared; }
double third() { return shared > 0 ? helper() : 0; }
double fourth() { return shared > 1 ? helper() : 1; }
)");
  for (const std::string library : {"Lockstep::main", "benchmark::benchmark_main"}) {
    SCOPED_TRACE(library);
    ASSERT_THAT(
        in_project(
            "git checkout -qB main && sed -i '/helper() {/s/return 2/return 1/' suite/work.cpp && "
            "sed -i -e 's/Lockstep::main/" +
            library +
            "/' -e '1a find_package(benchmark)' suite/CMakeLists.txt && "
            "commit && git switch -qC change"),
        Exits(0));
    scratch_.write("launches", "");
    EXPECT_THAT(after("export LAUNCHES=$top/launches"), Exits(0));
    EXPECT_EQ(unchanged().size(), 4);
    EXPECT_EQ(scratch_.read("launches"), "..")
        << "`first` runs alone, and once before all the others";
    EXPECT_THAT(after("sed -i '/helper() {/s/return 1/return 2/' suite/work.cpp"), Exits(1));
    EXPECT_EQ(verdict("run/fourth"), "slower");
    EXPECT_THAT(unchanged(), ElementsAre("first", "second"));
  }
}

TEST_F(Unchanged, VariablesThatComeToShareACacheLineAreTimed) {
  ASSERT_THAT(in_project(R"sh(git switch -q main &&
    sed -i -e '/^double shared/a alignas(64) long mine; alignas(64) long yours;' \
      -e '/first/s/return 1/++mine, ++yours; &/' suite/work.cpp && commit && git switch -qC change)sh"),
              Exits(0));
  EXPECT_THAT(after("sed -i 's/alignas(64)//g' suite/work.cpp"), Says("can share a cache line"));
  EXPECT_THAT(unchanged(), ElementsAre("second", "third", "fourth"));
}

TEST_F(Unchanged, TimeAllAndAHistoryTimeEveryCase) {
  for (const std::string flag : {"--time-all", "--history $top/history"}) {
    EXPECT_THAT(after("", "check build/suite/bench --against main " + flag), Exits(0));
    EXPECT_THAT(unchanged(), IsEmpty());
    EXPECT_NEAR(ratio("run/first"), 1, 0.01);
  }
}

TEST_F(Unchanged, AGateInCTestTimesOnlyWhatChanged) {
  EXPECT_THAT(after(add_dead_code, "gate"), AllOf(Exits(0), Says("4 are unchanged")));
}

TEST_F(Unchanged, WhatIsInDoubtIsTimedWithTheReason) {
  const auto compare = [&](const std::string& rest) {
    return after("",
                 "build && strip -o stripped build/suite/bench && lockstep compare --as-built "
                 "--json $top/out.json build/suite/bench " +
                     rest + "; rm stripped");
  };
  EXPECT_THAT(compare("stripped"), Says("Every case is timed, since the new side is stripped"));
  EXPECT_THAT(unchanged(), IsEmpty());
  EXPECT_THAT(compare("build/suite/bench --b-env MODE=2"), Says("different values of MODE"));
  EXPECT_THAT(compare("build/suite/bench --b-launcher env"), Says("different launchers"));
  EXPECT_THAT(compare("build/suite/bench"), Says("4 are unchanged"));
}

TEST_F(Unchanged, ABaselinesFiguresAreAlwaysTimed) {
  EXPECT_THAT(
      after("", "build && lockstep record build/suite/bench --as-built && check build/suite/bench"),
      Exits(0));
  EXPECT_EQ(unchanged().size(), 4);
  EXPECT_NEAR(ratio("run/first", "stored"), 1, 0.01);
}

TEST_F(Unchanged, ADamagedFileOfFootprintsIsMadeAgain) {
  ASSERT_THAT(after(""), Exits(0));
  EXPECT_THAT(after("truncate -s 999 $top/cache/footprints/*/*.json; " + std::string(double_first)),
              Exits(1));
  EXPECT_EQ(unchanged().size(), 3);
  EXPECT_THAT(sh("$LOCKSTEP cache list"), Says("footprints"));
}

TEST_F(Unchanged, ABisectTimesNoCommitThatLeavesItsCaseAlone) {
  for (const char* edit : {"", add_dead_code, double_first, "", ""})
    ASSERT_THAT(after(edit, ":"), Exits(0));
  const Finished search = in_project(R"(unset LOCKSTEP_TIME_ALL
    lockstep bisect --repo . --good main --bad change --build 'cmake -B build && cmake --build build' \
      --worker build/suite/bench --as-built --no-explain --json $top/out.json
    git rev-parse change~2 > $top/culprit)");
  ASSERT_THAT(search, Says("culprit"));
  EXPECT_THAT(json().at("culprits").at(0).at("commits"),
              ElementsAre(trim(scratch_.read("culprit"))));
  EXPECT_THAT(search, Says("unchanged"));
}

/// The program's cost is the product of the files in `factors`, and of `settings` if that is there.
class UnusedFiles : public History {
 protected:
  /// The edit is the eighth of fourteen commits. The others only write notes.
  Finished bisect_over(const std::string& edit) const {
    return in_repo(R"(unset LOCKSTEP_TIME_ALL
      save() { git add -A && git commit -qm "Change $1"; }
      note() { mkdir -p docs; echo $1 >> README; echo $1 > docs/$1; save note; }
      for i in 1 2 3 4 5 6 7; do note $i; done
      )" + edit + R"(
      save cost
      for i in 8 9 10 11 12 13; do note $i; done
      "$LOCKSTEP" bisect --repo . --worker worker --json "$top/out.json" --good good --bad HEAD \
        --build "echo {checkout} >> $top/builds; cat *.part > factors/built || echo 1 > factors/built")");
  }
};

TEST_F(UnusedFiles, ABisectBuildsNoCommitThatTouchesOnlyThose) {
  ASSERT_THAT(in_repo("mkdir docs; touch README docs/0; sed -i 's|factors/\\*|factors/built|' "
                      "worker; commit ready; git tag -f good"),
              Exits(0));
  EXPECT_THAT(bisect_over("echo 2 > slow.part"), Says("needs no build"));
  EXPECT_THAT(culprits(), ElementsAre("cost"));
  EXPECT_EQ(builds(), 2);
}

TEST_F(UnusedFiles, AFileThatTheProgramReadsIsNone) {
  bisect_over("echo 2 > factors/start");
  EXPECT_THAT(culprits(), ElementsAre("cost"));
}

TEST_F(UnusedFiles, AFileThatTheProgramLooksForIsNone) {
  bisect_over("echo 'echo 2 > factors/more' > settings; echo 1 > factors/harmless");
  EXPECT_THAT(culprits(), ElementsAre("cost"));
}

TEST_F(CommandTest, NoMutationThatChangesTheWorkIsUnchanged) {
  EXPECT_THAT(sh("CXX=" + shell_quote(COMPILER) + " python3 -B " +
                 shell_quote(SOURCE_DIR "/tests/mutations/run.py") + " $LOCKSTEP 28"),
              AllOf(Exits(0), Says(R"("edits": 28)")));
}

}  // namespace
}  // namespace lockstep::test
