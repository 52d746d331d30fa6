#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// A project with an unlinked suite in a subfolder, another that is not built, and a program that
/// must not be run.
class Init : public CommandTest {
 protected:
  Finished in_project(const std::string& script) const {
    return sh("export CXX=" + shell_quote(COMPILER) + " CXXFLAGS=" + shell_quote(COMPILER_FLAGS) +
              R"(
      export GIT_AUTHOR_NAME=Tester GIT_AUTHOR_EMAIL=tester@example.org CCACHE_BASEDIR=$PWD
      export GIT_COMMITTER_NAME=Tester GIT_COMMITTER_EMAIL=tester@example.org
      export PATH=$(realpath prefix)/bin:$(realpath prefix)/share/lockstep/recipes:$PATH
      if command -v mold >/dev/null; then export LDFLAGS=-fuse-ld=mold; fi
      mkdir -p project && cd project && set -e
      )" + script);
  }

  void write_project() const {
    scratch_.write("project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
      project(Mine LANGUAGES CXX)
      set(CMAKE_CXX_STANDARD 20)
      option(MINE_BENCHMARKS "" OFF)
      option(MINE_DOCS "" OFF)
      add_executable(tool tool.cpp)
      if(MINE_BENCHMARKS)
        add_subdirectory(perf)
      endif()
      )");
    scratch_.write("project/tool.cpp",
                   "#include <cstdio>\nint main() { std::fopen(\"ran\", \"w\"); }");
    scratch_.write("project/perf/CMakeLists.txt",
                   R"(find_package(benchmark REQUIRED HINTS )" BENCHMARK_DIR R"()
      add_executable(suite suite.cpp)
      set_target_properties(suite PROPERTIES OUTPUT_NAME suite.exe)
      target_link_libraries(suite benchmark::benchmark)
      add_executable(unbuilt EXCLUDE_FROM_ALL suite.cpp)
      target_link_libraries(unbuilt benchmark::benchmark)
      )");
    scratch_.write("project/perf/suite.cpp",
                   read_file(SOURCE_DIR "/tests/workers/own_main.cpp").value());
  }
};

TEST_F(Init, SetsUpAGateThatCiCanRun) {
  ASSERT_THAT(link_to_installation(), Exits(0));
  write_project();
  EXPECT_THAT(in_project("lockstep init"), AllOf(Exits(2), Says("no CMake build folder")));
  ASSERT_THAT(in_project("git init -q -b trunk; echo build > .gitignore; git add .; git commit -qm "
                         "Start; cmake -B build"),
              Exits(0));
  EXPECT_THAT(in_project("lockstep init"), AllOf(Exits(2), Says("links Google Benchmark")));
  ASSERT_THAT(
      in_project(
          "cmake -B build -DMINE_BENCHMARKS=ON -DCMAKE_BUILD_TYPE=Release; cmake --build build"),
      Exits(0));
  EXPECT_THAT(in_project("lockstep init --target siute"),
              AllOf(Exits(2), Says("Did you mean 'suite'")));

  EXPECT_THAT(
      in_project("lockstep init --dry-run --ci gitlab --env FAULT=error --from "
                 "https://example.org/l.git; git status --short | wc -l"),
      AllOf(Exits(0), Says("unbuilt is not built"), Says("\ncases = '^scripted/manual_time$'"),
            Says("the answer is wrong"), Says("LOCKSTEP_URL: \"https://example.org/l.git\""),
            Says("Nothing was written.\n0\n")));
  EXPECT_THAT(
      in_project(
          "echo '# mine' > lockstep.toml; lockstep init --args=--scale=2; cat lockstep.toml; ls"),
      AllOf(Exits(0), Says("2 cases gated at 2%"), Says("they may take 2.0 minutes"),
            Says("Left lockstep.toml as it is"), Says("# mine\n"), Not(Says("\nran\n"))));
  EXPECT_THAT(scratch_.read("project/.github/workflows/lockstep.yml"),
              AllOf(HasSubstr("-DMINE_BENCHMARKS=ON"), Not(HasSubstr("MINE_DOCS"))));

  ASSERT_THAT(
      in_project("echo 'include(lockstep.cmake)' >> CMakeLists.txt; git add .; git commit -qm "
                 "Gate; git checkout -qb topic;"
                 "sed -i 's/1e-3 \\* scale/2e-3 * scale/' perf/suite.cpp; git commit -qam Slower"),
      Exits(0));
  EXPECT_THAT(in_project("GITHUB_STEP_SUMMARY=../summary ctest-gates trunk -DMINE_BENCHMARKS=ON"),
              AllOf(Exits(1), Not(Says("linked to Lockstep"))));
  EXPECT_THAT(scratch_.read("summary"), HasSubstr("100.0% more time (2.00 ms to 4.00 ms"));
}

TEST_F(Init, LeavesNoCaseOutForItsCost) {
  ASSERT_THAT(link_to_installation(), Exits(0));
  scratch_.write("project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
      project(Mine LANGUAGES CXX)
      find_package(benchmark REQUIRED HINTS )" BENCHMARK_DIR R"()
      add_executable(suite suite.cpp)
      target_link_libraries(suite benchmark::benchmark_main)
      )");
  scratch_.write("project/suite.cpp", R"(#include <benchmark/benchmark.h>
      #include <unistd.h>
      static void costly(benchmark::State& state) {
        for (auto _ : state) ::usleep(100000);
      }
      BENCHMARK(costly)->DenseRange(1, 20)->Iterations(2)->UseRealTime();
      )");
  EXPECT_THAT(in_project("git init -q; git add .; git commit -qm Start;"
                         "cmake -B build -DCMAKE_BUILD_TYPE=Release; cmake --build build;"
                         "lockstep init --time 2s"),
              AllOf(Exits(0), Says("20 cases gated at 2%"), Says("For one that changes them all"),
                    Says("the trial had no time for"), Says("s gives enough")));
  EXPECT_THAT(scratch_.read("project/lockstep.toml"), Not(HasSubstr("[[")));
}

/// Runs the shell blocks of the tutorial, in order and as they stand.
using TimedTutorial = Init;

TEST_F(TimedTutorial, GoesFromASuiteToItsCulprit) {
  ASSERT_THAT(link_to_installation(), Exits(0));
  const Finished run = in_project("awk '/^```/ { on = $0 == \"```sh\"; next } on' " +
                                  shell_quote(SOURCE_DIR "/docs/tutorial.md") +
                                  R"( > ../commands
      # Only the last of a step's commands may fail, and the expected ones say so.
      sed -i 's/\(.*[^ ]\) *# .*exits with \([0-9]\).*/code=0; \1 || code=$?; [ $code = \2 ]/' ../commands
      # Beside a sanitizer's checks, the divisions would cost nothing. So it only watches Lockstep.
      export LDFLAGS="$LDFLAGS $CXXFLAGS" CXXFLAGS="$CXXFLAGS -fno-sanitize=all"
      BENCHMARK_MIN_TIME=0.05 bash -ex ../commands)");
  EXPECT_THAT(
      run, AllOf(Exits(0), Says("Wrote lockstep.cmake"), Says("slower: step takes"),
                 Says("Likely cause: diffuse"), Says("has a new division"),
                 Says("commits left for step"),
                 ::testing::ResultOf([](const Finished& each) { return each.output; },
                                     ::testing::ContainsRegex(
                                         "culprit for step .*: [0-9a-f]+ Simplify the update"))));
}

/// Two unlinked programs with a case of one name. It works in `first` only from the project's top,
/// and never in `second`.
TEST_F(Init, PlansWithEachProgramAsItsGateRunsIt) {
  ASSERT_THAT(link_to_installation(), Exits(0));
  scratch_.write("project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
      project(Mine LANGUAGES CXX)
      find_package(benchmark REQUIRED HINTS )" BENCHMARK_DIR R"()
      foreach(name first second)
        add_executable(${name} suite.cpp)
        target_compile_definitions(${name} PRIVATE INPUT="${name}.txt")
        target_link_libraries(${name} benchmark::benchmark_main)
      endforeach()
      )");
  scratch_.write("project/first.txt", "0.01");
  scratch_.write("project/suite.cpp", R"(#include <benchmark/benchmark.h>
      #include <fstream>
      static void solve(benchmark::State& state) {
        double seconds = 0;
        if (!(std::ifstream(INPUT) >> seconds)) return state.SkipWithError("no input");
        for (auto _ : state) state.SetIterationTime(seconds);
      }
      BENCHMARK(solve)->UseManualTime();
      static void steady(benchmark::State& state) {
        for (auto _ : state) state.SetIterationTime(0.01);
      }
      BENCHMARK(steady)->UseManualTime();
      )");
  ASSERT_THAT(
      in_project(
          "git init -q -b trunk; echo 'build*' > .gitignore; git add .; git commit -qm Start;"
          "cmake -B build -DCMAKE_BUILD_TYPE=Debug; cmake --build build; cp build/first .."),
      Exits(0));
  EXPECT_THAT(
      in_project("lockstep init --dry-run --unoptimised --target first; cmp build/first ../first"),
      AllOf(Exits(0), Says("-DCMAKE_BUILD_TYPE=Debug")));
  EXPECT_THAT(in_project("lockstep init"), AllOf(Exits(0), Says("build is not optimised")));
  EXPECT_THAT(scratch_.read("project/.github/workflows/lockstep.yml"), Not(HasSubstr("Debug")));
  EXPECT_THAT(scratch_.read("project/lockstep.toml"), HasSubstr("program = 'second'"));

  ASSERT_THAT(
      in_project("echo 'include(lockstep.cmake)' >> CMakeLists.txt; git add .; git commit -qm Gate;"
                 "echo 0.02 > first.txt"),
      Exits(0));
  EXPECT_THAT(in_project("ctest-gates trunk"),
              AllOf(Exits(1), Says("solve/manual_time takes 100.0% more"),
                    Says("1 tests failed out of 2")));
  const std::string without = "cmake -B build-bare -DCMAKE_DISABLE_FIND_PACKAGE_Lockstep=ON ";
  const std::string ctest = "; ctest --test-dir build-bare -L perf --verbose";
  EXPECT_THAT(in_project(without + ctest), AllOf(Exits(8), Says("Lockstep is not installed")));
  EXPECT_THAT(in_project(without + "-DLOCKSTEP_GATES=OFF" + ctest), Exits(0));
}

}  // namespace
}  // namespace lockstep::test
