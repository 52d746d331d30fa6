#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

/// A project on the branch main, with the gate `speed` for its program `bench`. The file
/// suite/settings.h says what the program's cases are called, and what they cost.
class Suite : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(link_to_installation(), Exits(0));
    scratch_.write("project/.gitignore", "build*\nlockstep-reports\n*.dat\n");
    scratch_.write("project/CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
project(Suite LANGUAGES CXX)
find_package(Lockstep REQUIRED)
enable_testing()
add_subdirectory(suite)
)");
    scratch_.write("project/suite/CMakeLists.txt", R"(add_executable(bench bench.cpp)
target_link_libraries(bench PRIVATE Lockstep::main)
lockstep_add_gate(NAME speed WORKER bench AGAINST main ARGS --as-built --no-explain)
)");
    scratch_.write("project/suite/settings.h",
                   "#define COST 1\n#define SIZE 100\n#define SET_UP\n");
    scratch_.write("project/suite/bench.cpp", R"(#include <benchmark/benchmark.h>
#include <fstream>
#include "settings.h"
static void step(benchmark::State& state) {
  SET_UP;
  for (auto _ : state) state.SetIterationTime(0.01 * COST);
}
BENCHMARK(step)->Arg(SIZE)->UseManualTime();
static void steady(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(0.01);
}
BENCHMARK(steady)->UseManualTime();
)");
    ASSERT_THAT(in_project("git init -q -b main && commit"), Exits(0));
  }

  /// `set_to NAME VALUE` changes a setting, and `gate` builds and runs the gates as a user does.
  Finished in_project(const std::string& script) const {
    return sh("export CXX=" + shell_quote(COMPILER) + " CXXFLAGS=" + shell_quote(COMPILER_FLAGS) +
              R"sh(
      top=$PWD
      export PATH=$(realpath prefix)/bin:$PATH CCACHE_BASEDIR=$top
      if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
      if command -v mold >/dev/null; then export LDFLAGS=-fuse-ld=mold; fi
      commit() { git add -A && git -c user.name=test -c user.email=test@example.org commit -qm next; }
      set_to() { sed -i "s|^#define $1.*|#define $1 $2|" suite/settings.h; }
      build() { cmake -B build "$@" >/dev/null && cmake --build build >/dev/null; }
      gate() { build && ctest --test-dir build -L perf --verbose --no-tests=error; }
      check() { build && lockstep check --as-built --no-explain --json "$top/out.json" "$@"; }
      exclude() { printf '[[exclude]]\n%s = "%s"\nreason = "meant"\n' "$1" "$2" >> lockstep.toml; }
      cd project && )sh" +
              script);
  }
};

}  // namespace lockstep::test
