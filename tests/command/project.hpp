#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

/// tests/project, in a git repository of its own, built against an installed Lockstep.
class Project : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(sh("cmake --install " + shell_quote(BUILD_DIR) + " --prefix prefix && cp -r " +
                   shell_quote(SOURCE_DIR "/tests/project") + " project"),
                Exits(0));
    ASSERT_THAT(
        in_project("git init -q . && echo build > .gitignore && commit && configure && build"),
        Exits(0));
  }

  Finished in_project(const std::string& script, const std::string& folder = "project") const {
    return sh("export CXX=" + shell_quote(COMPILER) + " CXXFLAGS=" + shell_quote(COMPILER_FLAGS) +
              "; generator=" + shell_quote(GENERATOR) +
              R"(
      top=$PWD
      lockstep() { "$top/prefix/bin/lockstep" "$@" --json "$top/out.json"; }
      commit() { git add -A && git -c user.name=test -c user.email=test@example.org commit -qm next; }
      configure() {
        cmake -B build -G "$generator" -DCMAKE_PREFIX_PATH="$top/prefix" -DBUDGET=60s "$@" >/dev/null
      }
      build() { cmake --build build "$@" >/dev/null; }
      slow_down() { echo 0.02 > cost.txt && commit && configure && build; }
      cd )" + folder +
              " && " + script);
  }
};

}  // namespace lockstep::test
