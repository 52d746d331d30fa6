// The old side is the old commit, with the user's choices and nothing else of today's.
#include "command/suite.hpp"

namespace lockstep::test {
namespace {

/// The parameter says whether the build folder knows the command that configured it. In the
/// project, `step` costs FACTOR times its usual time.
// NOLINTNEXTLINE(misc-multiple-inheritance): Google Test asks for it.
class Choices : public Suite, public ::testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    Suite::SetUp();
    ASSERT_THAT(in_project(R"(set_to COST FACTOR &&
        printf '#ifndef FACTOR\n#define FACTOR 1\n#endif\n' >> suite/settings.h && commit)"),
                Exits(0));
  }

  /// Commits `before` on main and `change` on a branch, configures with `options`, and checks.
  Finished check_change(const std::string& before, const std::string& change,
                        const std::string& options = "", const std::string& variables = "") const {
    return in_project(R"(at_top() { sed -i "/^project/a $1" CMakeLists.txt; }; )" + before +
                      " && commit && git switch -qc change && " + change + " && commit && " +
                      variables + " build " + options +
                      (GetParam() ? "" : " && rm build/CMakeFiles/lockstep-configure") +
                      " && lockstep check build/suite/bench --against main --as-built --no-explain"
                      " --json $top/out.json");
  }

  void expect_twice_the_time(const Finished& finished) const {
    ASSERT_THAT(finished, Exits(1));
    EXPECT_NEAR(ratio("step"), 2, 0.01);
  }
};
INSTANTIATE_TEST_SUITE_P(, Choices, ::testing::Bool(),
                         [](const auto& each) { return each.param ? "Noted" : "Inferred"; });

TEST_P(Choices, FlagsThatTheChangeForcesAreNotTheUsers) {
  const Finished finished = check_change(
      "touch file", R"(at_top 'set(CMAKE_CXX_FLAGS_RELEASE -DFACTOR=2 CACHE STRING "" FORCE)')",
      "-DCMAKE_BUILD_TYPE=Release");
  expect_twice_the_time(finished);
  EXPECT_THAT(finished, Says("CMAKE_CXX_FLAGS_RELEASE from '-O3 -DNDEBUG' to '-DFACTOR=2'"));
  EXPECT_THAT(json().at("configuration").get<std::string>(),
              AllOf(HasSubstr("-DCMAKE_BUILD_TYPE=Release"), Not(HasSubstr("FACTOR"))));
}

TEST_P(Choices, FlagsThatTheChangeAddsToTheUsersAreItsOwn) {
  expect_twice_the_time(check_change(
      "set_to COST 'FACTOR * USERS'",
      R"(at_top 'set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -DFACTOR=2" CACHE STRING "" FORCE)')",
      "-DCMAKE_CXX_FLAGS=\"$CXXFLAGS -DUSERS=3\""));
}

TEST_P(Choices, AToolchainFileIsTheCommitsOwnBesideFlagsFromTheEnvironment) {
  expect_twice_the_time(check_change(
      "set_to COST 'FACTOR * USERS' && echo 'set(CMAKE_CXX_FLAGS_INIT -DFACTOR=1)'  > old.cmake",
      "git mv old.cmake new.cmake && sed -i s/=1/=2/ new.cmake", "--toolchain new.cmake",
      "CXXFLAGS=\"$CXXFLAGS -DUSERS=3\""));
}

TEST_P(Choices, FlagsThatTheEnvironmentHasOnlyNowChangeNothing) {
  expect_twice_the_time(check_change(
      R"(export CXXFLAGS="$CXXFLAGS -DOTHER" && set_to COST 'FACTOR * USERS')",
      R"(at_top 'set(CMAKE_CXX_FLAGS "-DFIRST ${CMAKE_CXX_FLAGS} -DFACTOR=2" CACHE STRING "" FORCE)')",
      "", R"(CXXFLAGS="${CXXFLAGS% *} -DUSERS=3")"));
}

TEST_P(Choices, AToolchainFileThatTheChangeAddsIsMeasured) {
  const Finished finished =
      check_change("touch file", "echo 'set(CMAKE_CXX_FLAGS_INIT -DFACTOR=2)' > new.cmake",
                   "--toolchain new.cmake");
  expect_twice_the_time(finished);
  EXPECT_THAT(finished, Says("The change adds new.cmake"));
}

TEST_P(Choices, AFileThatTheChangeAddsHidesNoSlowdownOfTheSources) {
  expect_twice_the_time(check_change(
      "touch file",
      "echo 'set(CMAKE_CXX_FLAGS_INIT -DFACTOR=0.5)' > new.cmake && set_to COST '2 * FACTOR'",
      "--toolchain new.cmake"));
}

TEST_P(Choices, AToolchainFileThatGitIgnoresIsTheUsers) {
  EXPECT_THAT(check_change("echo own.cmake >> .gitignore",
                           "touch file && echo 'set(CMAKE_CXX_FLAGS_INIT -DFACTOR=2)' > own.cmake",
                           "--toolchain own.cmake"),
              AllOf(Exits(0), Says("git does not track own.cmake")));
}

TEST_P(Choices, AnInitialCacheThatTheChangeAddsIsMeasured) {
  expect_twice_the_time(
      check_change("touch file",
                   R"(echo 'set(CMAKE_CXX_FLAGS_RELEASE -DFACTOR=2 CACHE STRING "")' > host.cmake)",
                   "-C host.cmake -DCMAKE_BUILD_TYPE=Release"));
}

TEST_P(Choices, APresetThatTheChangeRenamesIsTheCommitsOwn) {
  scratch_.write("project/CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "ci",
    "cacheVariables": {"CMAKE_CXX_FLAGS_RELEASE": "-DFACTOR=0.25", "CMAKE_BUILD_TYPE": "Release"}}]})");
  expect_twice_the_time(check_change(
      "true", R"(sed -i 's/=0.25/=0.5/; s/"ci"/"gate"/' CMakePresets.json)", "--preset gate"));
}

TEST_P(Choices, AnInitialCacheIsTheCommitsOwn) {
  expect_twice_the_time(
      check_change(R"(echo 'set(CMAKE_CXX_FLAGS_RELEASE -DFACTOR=1 CACHE STRING "")' > host.cmake)",
                   "sed -i s/=1/=2/ host.cmake", "-C host.cmake -DCMAKE_BUILD_TYPE=Release"));
}

TEST_P(Choices, APresetIsTheCommitsOwnWithWhatItInherits) {
  scratch_.write("project/CMakePresets.json", R"({"version": 3, "configurePresets": [
    {"name": "base", "hidden": true, "cacheVariables": {"CMAKE_CXX_FLAGS_RELEASE": "-DFACTOR=1"}},
    {"name": "ci", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Release"}}]})");
  expect_twice_the_time(check_change("true", "sed -i s/=1/=2/ CMakePresets.json", "--preset ci"));
}

TEST_P(Choices, APresetWithAnEnvironmentIsTheCommitsOwn) {
  scratch_.write("project/CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "ci",
    "environment": {"SITE": "north"},
    "cacheVariables": {"CMAKE_CXX_FLAGS_RELEASE": "-DFACTOR=1", "CMAKE_BUILD_TYPE": "Release"}}]})");
  expect_twice_the_time(check_change("true", "sed -i s/=1/=2/ CMakePresets.json", "--preset ci"));
}

TEST_P(Choices, FlagsInAPresetsEnvironmentAreTheCommitsOwn) {
  scratch_.write("project/CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "ci",
    "environment": {"CXXFLAGS": "$penv{CXXFLAGS} -DFACTOR=1"}}]})");
  expect_twice_the_time(check_change("true", "sed -i s/=1/=2/ CMakePresets.json", "--preset ci"));
}

TEST_P(Choices, WhatTheProjectFindsInItsOwnTreeIsFoundAnew) {
  expect_twice_the_time(check_change(
      R"(mkdir v1 && echo '#define FACTOR 1' > v1/vendored.h && sed -i '1i #include <vendored.h>' suite/settings.h &&
         at_top 'find_path(VENDORED vendored.h PATHS ${PROJECT_SOURCE_DIR}/v1)\ninclude_directories(${VENDORED})')",
      "git mv v1 v2 && sed -i s/1/2/ v2/vendored.h && sed -i s/v1/v2/ CMakeLists.txt"));
}

TEST_P(Choices, AChoiceThatHasBecomeTheDefaultStillCounts) {
  expect_twice_the_time(check_change(
      R"(at_top 'option(FAST "" OFF)\nif(NOT FAST)\nadd_compile_options(-DFACTOR=4)\nendif()')",
      "sed -i 's/\" OFF/\" ON/' CMakeLists.txt && set_to COST '2 * FACTOR'", "-DFAST=ON"));
}

TEST_P(Choices, ADefaultThatFollowsFromAChoiceIsNone) {
  expect_twice_the_time(check_change(
      R"(at_top 'option(BIG "" OFF)\nif(BIG)\nset(usual 3)\nelse()\nset(usual 1)\nendif()\nset(SCALE ${usual} CACHE STRING "")\nadd_compile_options(-DFACTOR=${SCALE})')",
      "sed -i 's/usual 3/usual 6/' CMakeLists.txt", "-DBIG=ON"));
}

TEST_P(Choices, AnEditToTheCacheIsOne) {
  EXPECT_THAT(
      check_change(
          R"(at_top 'set(SCALE 1 CACHE STRING "")\nadd_compile_options(-DFACTOR=${SCALE})')",
          "echo '# A comment.' >> CMakeLists.txt",
          "&& sed -i s/SCALE:STRING=1/SCALE:STRING=5/ build/CMakeCache.txt && build"),
      Exits(0));
  EXPECT_NEAR(row("step").at("old").get<double>(), 0.05, 1e-4);
}

TEST_P(Choices, AreRefusedIfTheyDoNotGiveTodaysFlags) {
  EXPECT_THAT(check_change(R"(at_top 'add_compile_options(-DFACTOR=1$ENV{DIGIT})')", "touch file",
                           "", "DIGIT=5"),
              AllOf(Exits(4), Says("with -DFACTOR=1, where today's build has -DFACTOR=15")));
}

TEST_P(Choices, FindingThemWritesNothingIntoTheUsersSources) {
  EXPECT_THAT(check_change(
                  R"(echo where >> .gitignore && at_top 'file(WRITE where ${PROJECT_BINARY_DIR})')",
                  "touch file"),
              Exits(0));
  EXPECT_THAT(scratch_.read("project/where"), ::testing::EndsWith("project/build"));
}

class Shapes : public Suite {
 protected:
  void expect_found(const std::string& before, const std::string& build_and_name) const {
    ASSERT_THAT(
        in_project(before + " && commit && git switch -qc slow && set_to COST 2 && commit && " +
                   build_and_name +
                   R"( && cp "$worker" "$top/copy"
                           lockstep check "$worker" --against main --no-explain --json "$top/out.json"
                           code=$? && cmp "$worker" "$top/copy" && exit $code)"),
        AllOf(Exits(1), Not(Says("not varied")), Not(Says("differ:"))));
    EXPECT_NEAR(ratio("step"), 2, 0.01);
  }
};

TEST_F(Shapes, OneOfSeveralConfigurations) {
  if (sh("command -v ninja").code != 0) GTEST_SKIP() << "needs ninja";
  expect_found(
      "echo 'set_target_properties(bench PROPERTIES OUTPUT_NAME speed)' >> suite/CMakeLists.txt",
      R"(cmake -B build -G 'Ninja Multi-Config' && cmake --build build --config RelWithDebInfo &&
                  worker=build/suite/RelWithDebInfo/speed)");
}

TEST_F(Shapes, ProgramsInTheSourceTreeFromTheBuildFolderThatMadeThem) {
  expect_found(
      R"(echo bin >> .gitignore && sed -i '/^project/a set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/bin)' CMakeLists.txt)",
      "cmake -B build-another -DCMAKE_BUILD_TYPE=Debug && cmake -B build/release && cmake --build "
      "build/release && worker=bin/bench");
}

TEST_F(Shapes, AnOutputFolderOfTheUsersChoice) {
  expect_found("echo bin >> .gitignore",
               "build -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$PWD/bin && worker=bin/bench");
}

TEST_F(Shapes, ASiblingFolderAndABuildBesideTheSources) {
  scratch_.write("common/CMakeLists.txt", "add_library(common common.cpp)\n");
  scratch_.write("common/common.cpp", "int common() { return 1; }\n");
  expect_found(
      R"(printf 'add_subdirectory(../common common)\ntarget_link_libraries(bench PRIVATE common)\n' >> CMakeLists.txt)",
      "cmake -B ../out && cmake --build ../out && worker=../out/suite/bench");
}

using Separation = Suite;

TEST_F(Separation, AWholePathInAnArgumentLeadsIntoTheOldCommit) {
  scratch_.write("project/suite/main.cpp", R"(#include <benchmark/benchmark.h>
#include <fstream>
double cost = 0;
int main(int, char** argv) {
  std::ifstream(argv[1]) >> cost;
  std::ofstream(argv[2]) << cost;
  benchmark::RunSpecifiedBenchmarks();
})");
  EXPECT_THAT(
      in_project(
          R"(sed -i 's/bench.cpp/& main.cpp/; s/Lockstep::main/Lockstep::worker/' suite/CMakeLists.txt &&
      set_to COST cost && echo 'extern double cost;' >> suite/settings.h && echo 1 > deck && commit &&
      git switch -qc slow && echo 2 > deck && commit && check build/suite/bench --against main --args "$PWD/deck $PWD/out.dat")"),
      Exits(1));
  EXPECT_NEAR(ratio("step"), 2, 0.01);
  EXPECT_EQ(scratch_.read("project/out.dat"), "2");
}

TEST_F(Separation, AnOldBuildThatReadsTodaysTreeIsRefused) {
  EXPECT_THAT(
      in_project(
          R"(echo '#define FACTOR 1' > factor.h && set_to COST FACTOR && echo "#include \"$PWD/factor.h\"" >> suite/settings.h &&
      commit && git switch -qc slow && sed -i s/1/2/ factor.h && commit && check build/suite/bench --against main)"),
      AllOf(Exits(4), Says("the build of the old side uses today's"), Says("factor.h")));
}

TEST_F(Separation, AnOldSideThatWritesIntoTodaysTreeIsRefused) {
  EXPECT_THAT(in_project(R"sh(set_to SET_UP "fclose(fopen(\"$PWD/old.dat\", \"w\"))" &&
      echo '#include <cstdio>' >> suite/settings.h && commit && git switch -qc later &&
      set_to SET_UP '' && commit && check build/suite/bench --against main)sh"),
              AllOf(Exits(4), Says("the old side has written today's"), Says("old.dat")));
}

/// Its `step` reads its cost from a file that it finds from its own place, and has a default.
class Layouts : public Suite {
 protected:
  void read_cost_from(const std::string& path) const {
    scratch_.write("project/suite/settings.h", R"(#include <filesystem>
#include <fstream>
#define SIZE 100
#define COST cost
#define SET_UP double cost = 1; const auto here = std::filesystem::read_symlink("/proc/self/exe").parent_path(); \
  if (std::ifstream file{)" + path + "}) file >> cost\n");
  }

  Finished check(const std::string& flags) const {
    return in_project("lockstep check build/suite/bench --no-explain --json $top/out.json " +
                      flags);
  }
};

TEST_F(Layouts, FindAnInputOutsideTheBuildFolder) {
  read_cost_from(R"(here / "../../cost")");
  ASSERT_THAT(
      in_project(
          "echo 2 > cost && commit && git switch -qc slow && echo 4 > cost && commit && build"),
      Exits(0));
  EXPECT_THAT(check("--against main"), AllOf(Exits(1), Not(Says("not varied"))));
  EXPECT_NEAR(ratio("step"), 2, 0.01);
  EXPECT_TRUE(row("step").at("as_built_ratio").is_number());
}

TEST_F(Layouts, AreNotMeasuredIfTheyCannotFindIt) {
  read_cost_from(
      R"x(here / (here.string().find("CMakeFiles") == std::string::npos ? "../../cost" : "none"))x");
  ASSERT_THAT(in_project("echo 2 > cost && commit && git switch -qc slow && echo 4 > cost && echo "
                         "'int moved;' >> suite/bench.cpp && commit && build"),
              Exits(0));
  EXPECT_THAT(check("--against main"),
              AllOf(Exits(1), Says("a copy of it in another folder does not find")));
  EXPECT_NEAR(ratio("step"), 2, 0.01);
}

TEST_F(Layouts, AKeptWorkerThatCannotFindItIsRebuilt) {
  read_cost_from(R"(here / "../../cost")");
  ASSERT_THAT(in_project("echo 4 > cost && commit && build && lockstep record build/suite/bench"),
              Exits(0));
  EXPECT_THAT(check(""), AllOf(Exits(0), Says("does not find cost from the cache")));
  EXPECT_NEAR(ratio("step"), 1, 0.01);
}

#ifdef __x86_64__
TEST_F(Layouts, ThatBreakAConstantsAlignmentDoNotFailTheCase) {
  const auto with_constant = [&](const std::string& label) {
    scratch_.write(
        "project/suite/settings.h",
        "#define COST 1\n#define SIZE 100\n#define SET_UP asm volatile(\"jmp 2f; .balign 16; " +
            label + ": .long 1, 1, 1, 1; 2: paddd " + label + (label == "1" ? "b" : "") +
            "(%%rip), %%xmm0\" ::: \"xmm0\")\n");
    return in_project(
        "build && lockstep compare build/suite/bench build/suite/bench --json $top/out.json");
  };
  EXPECT_THAT(with_constant("ones"), AllOf(Exits(0), Not(Says("was not moved"))));
  // A local label leaves no symbol, so only running the layout shows the fault.
  EXPECT_THAT(with_constant("1"), AllOf(Exits(0), Says("The code of 1 case was not moved")));
  EXPECT_TRUE(row("steady").at("as_built_ratio").is_number());
}
#endif

}  // namespace
}  // namespace lockstep::test
