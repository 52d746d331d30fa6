#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

/// tests/project, in a git repository of its own, built against an installed Lockstep.
class Project : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(link_to_installation(), Exits(0));
    ASSERT_THAT(sh("cp -r " + shell_quote(SOURCE_DIR "/tests/project") + " project"), Exits(0));
    ASSERT_THAT(
        in_project("git init -q . && echo build > .gitignore && commit && configure && build"),
        Exits(0));
  }

  Finished in_project(const std::string& script, const std::string& folder = "project") const {
    return sh("export CXX=" + shell_quote(COMPILER) + " CXXFLAGS=" + shell_quote(COMPILER_FLAGS) +
              "; generator=" + shell_quote(GENERATOR) +
              R"(
      top=$PWD installed=$(realpath prefix)
      # Both only save time: each test compiles the same, and links it many times.
      export CCACHE_BASEDIR=$top
      if command -v mold >/dev/null; then export LDFLAGS=-fuse-ld=mold; fi
      lockstep() { "$top/prefix/bin/lockstep" "$@" --json "$top/out.json"; }
      commit() { git add -A && git -c user.name=test -c user.email=test@example.org commit -qm next; }
      configure() {
        cmake -B build -G "$generator" -DCMAKE_PREFIX_PATH="$installed" -DBUDGET=60s "$@" >/dev/null
      }
      build() { cmake --build build "$@" >/dev/null; }
      slow_down() { echo 0.02 > cost.txt && commit && configure && build; }
      cd )" + folder +
              " && " + script);
  }
};

}  // namespace lockstep::test
