// The old side must share no change with today's.

#include "command/project.hpp"

namespace lockstep::test {
namespace {

class OldSide : public Project {
 protected:
  Finished story(const std::string& script) const {
    return in_project(R"sh(
      add() { printf '%s\n' "$@" >> CMakeLists.txt; }
      record() { lockstep record build/bench "$@" && echo baselines >> .git/info/exclude; }
      check() { lockstep check build/bench "$@"; }
      fresh_runner() { rm -r ../cache; }
      install_library() {
        echo "extern \"C\" double outside_factor() { return $1; }" | $CXX -c -xc++ - -o ../outside.o &&
          ar rcU ../liboutside.a ../outside.o
      }
      )sh" + script);
  }

  void expect_ratio(const std::string& script, double expected) const {
    EXPECT_THAT(story(script), Exits(expected > 1 ? 1 : 0)) << script;
    EXPECT_NEAR(ratio("work"), expected, 1e-9) << script;
  }
};

TEST_F(OldSide, ReadsItsOwnTrackedFileAndSharesAnUntrackedOne) {
  ASSERT_THAT(story("echo 1 > input.txt && commit && record"), Exits(0));
  EXPECT_THAT(story("cat baselines/*"), Says(R"("dependencies": {})"));  // Not the compiler's own.
  EXPECT_THAT(story("check"), AllOf(Exits(0), Says("kept on")));
  expect_ratio("echo 3 > input.txt && commit && check", 3);
  expect_ratio("check --against HEAD~", 3);
  expect_ratio(
      "git rm -q input.txt && echo input.txt >> .gitignore && commit && "
      "echo 5 > input.txt && check --against HEAD",
      1);
}

TEST_F(OldSide, LoadsItsOwnPlugIn) {
  ASSERT_THAT(story("add 'add_library(plugin MODULE plugin.cpp)' && "
                    "echo 'double factor = 2;' > plugin.cpp && commit && build && record"),
              Exits(0));
  expect_ratio("echo 'double factor = 4;' > plugin.cpp && commit && build && check", 2);
  // Where the commit cannot be rebuilt, nothing is left to compare with.
  EXPECT_THAT(story("echo >> bench.cpp && build && record && "
                    "echo 'double factor = 8;' > plugin.cpp && build && check"),
              AllOf(Exits(4), Says("libplugin.so, which has changed")));
}

TEST_F(OldSide, LoadsItsOwnLibraryWhateverTheLibraryPath) {
  ASSERT_THAT(story("sed -i s/disable-new/enable-new/ CMakeLists.txt && commit && slow_down && "
                    "mkdir ../installed && cp build/libcost.so ../installed"),
              Exits(0));
  expect_ratio("LD_LIBRARY_PATH=$PWD/build check --against HEAD~", 2);
  expect_ratio("check --against HEAD~ --env LD_LIBRARY_PATH=$top/installed", 2);
}

TEST_F(OldSide, AnInstalledPlugInThatHasChangedIsNotShared) {
  EXPECT_THAT(story("install() { echo \"double factor = $1;\" | $CXX -shared -fPIC -xc++ - -o "
                    "../libsolver.so; }; "
                    "install 1 && ln -s $top/libsolver.so build/libplugin.so && record && install "
                    "1.3 && check"),
              AllOf(Exits(4), Says("libsolver.so")));
}

TEST_F(OldSide, OfTwoWorkersNeitherMayRunOnTheOthersFiles) {
  ASSERT_THAT(
      story(
          "sed -i s/disable-new/enable-new/ CMakeLists.txt && echo 1 > input.txt && commit && git "
          "clone -q . ../old && "
          "slow_down && cd ../old && configure && build"),
      Exits(0));
  const std::string compare = "lockstep compare ../old/build/bench build/bench";
  expect_ratio(compare, 2);
  EXPECT_THAT(story("LD_LIBRARY_PATH=$PWD/build " + compare),
              AllOf(Exits(4), Says("libcost.so in place of its own")));
  EXPECT_THAT(story("echo 3 > input.txt && " + compare), AllOf(Exits(4), Says("input.txt")));
  expect_ratio(compare + " --a-launcher 'env -C ../old'", 6);
}

TEST_F(OldSide, GetsTheSettingsThatItWasRecordedWith) {
  expect_ratio("record --env SCALE=2 && check --env SCALE=6", 3);
  expect_ratio("check --env SCALE=6 --a-env SCALE=6", 1);
}

TEST_F(OldSide, IsNotRebuiltAgainstALibraryThatWasUpgradedInPlace) {
  ASSERT_THAT(
      story("add 'target_link_libraries(bench PRIVATE -Wl,-u,outside_factor ${OUTSIDE})' && "
            "commit && install_library 1 && configure -DOUTSIDE=$top/liboutside.a && build && "
            "record"),
      Exits(0));
  expect_ratio("fresh_runner && sleep 1 && install_library 1 && build && check", 1);
  EXPECT_THAT(story("install_library 3 && build && check"),
              AllOf(Exits(4), Says("differs in liboutside.a")));
}

TEST_F(OldSide, IsNotRebuiltAgainstHeadersThatWereUpgradedInPlace) {
  EXPECT_THAT(
      story("mkdir -p ../views/include && echo '// 1' > ../views/include/local.h && "
            "add \"target_include_directories(bench PRIVATE $top/views/include)\" && commit && "
            "rm -r build && generator=Ninja && configure && build && record && fresh_runner && "
            "echo '#define DEFINED_FACTOR 3' > ../views/include/local.h && build && check"),
      AllOf(Exits(4), Says("differs in the headers of views")));
}

TEST_F(OldSide, IsRebuiltWithEveryOptionAndHoldsNoSecret) {
  ASSERT_THAT(
      story(R"(add 'option(SORT_BY_KEY "" OFF)' 'option(RARE "" OFF)' 'mark_as_advanced(RARE)' \
        'if(NOT (SORT_BY_KEY AND RARE AND CMAKE_INTERPROCEDURAL_OPTIMIZATION AND DEPLOY MATCHES "^a b"))' \
        '  target_compile_definitions(bench PRIVATE DEFINED_FACTOR=2)' 'endif()' && commit &&
      configure -DSORT_BY_KEY=ON -DRARE=ON -DCMAKE_INTERPROCEDURAL_OPTIMIZATION:BOOL=ON \
        '-DDEPLOY=a b-hunter2' -DSLACK_WEBHOOK=https://example.org/hunter3 && build && record)"),
      Exits(0));
  expect_ratio("fresh_runner && slow_down && check", 2);
  EXPECT_THAT(story("grep -r hunter baselines ../out.json; grep -r hunter3 ../cache"),
              Not(Says("hunter")));
  EXPECT_THAT(story("configure -DDEPLOY=other && build && check"),
              AllOf(Exits(4), Says("another value of DEPLOY")));
}

TEST_F(OldSide, IsRebuiltWithAnUntrackedHeaderOrNotAtAll) {
  // In its direct mode, ccache does not notice a header that has come into being.
  expect_ratio(
      "export CCACHE_NODIRECT=1; echo '#define DEFINED_FACTOR 2' > local.h && touch bench.cpp && "
      "build && record && "
      "fresh_runner && check",
      1);
  EXPECT_THAT(story("export CCACHE_NODIRECT=1; fresh_runner && rm local.h && build && check"),
              AllOf(Exits(4), Says("the untracked file local.h")));
}

TEST_F(OldSide, HasItsOwnDefaultsAndTheUsersChoices) {
  expect_ratio(R"sh(add 'option(CHECKS "" OFF)' 'set(ECHOED ${ECHOED} CACHE STRING "" FORCE)' \
        'target_compile_definitions(bench PRIVATE "DEFINED_FACTOR=(${ECHOED}+0)*(1+$<BOOL:${CHECKS}>)")' &&
      commit && sed -i 's/"" OFF/"" ON/' CMakeLists.txt && commit &&
      rm -r build && configure -DFACTOR=3 -DECHOED=5 && build && check --against HEAD~)sh",
               2);
}

TEST_F(OldSide, HasItsOwnPreset) {
  expect_ratio(
      R"(echo '{"version": 3, "configurePresets": [{"name": "ci", "cacheVariables": {"FACTOR": "2"}}]}' \
        > CMakePresets.json && commit && sed -i 's/"2"/"6"/' CMakePresets.json && commit &&
      configure --preset ci && build && check --against HEAD~)",
      3);
}

TEST_F(OldSide, RecordRefusesAWorkerOfAnotherCommit) {
  EXPECT_THAT(story("echo >> bench.cpp && commit && record"),
              AllOf(Exits(4), Says("is older than"), Says("bench.cpp")));
  EXPECT_THAT(story("build && echo 0.02 > cost.txt && commit && record"),
              AllOf(Exits(4), Says("cost.txt")));
  EXPECT_THAT(story("build && record"), Exits(0));
}

TEST_F(OldSide, AGatesArgumentsReachItsRecording) {
  EXPECT_THAT(story("configure '-DGATE_ARGS=--env;SCALE=4;--gate-system' && "
                    "build --target record-gate && cat baselines/*"),
              AllOf(Exits(0), Says("\"per_second\": [25]")));
}

TEST_F(OldSide, AMatrixBuildsAgainWhenASourceOutsideTheProjectChanges) {
  scratch_.write("plan.toml",
                 "project = 'project'\nworker = 'bench'\ncmake.VARIANT = ['a', 'b']\n");
  ASSERT_THAT(story("add 'target_compile_options(bench PRIVATE -include "
                    "${PROJECT_SOURCE_DIR}/../${VARIANT}.h)' && "
                    "touch ../a.h ../b.h"),
              Exits(0));
  const std::string matrix = "CMAKE_PREFIX_PATH=$top/prefix lockstep matrix ../plan.toml";
  EXPECT_THAT(story(matrix), Exits(0));
  EXPECT_THAT(story("echo '#define DEFINED_FACTOR 2' > ../b.h && " + matrix), Exits(1));
  EXPECT_THAT(story(matrix + " -DFACTRO=2"), AllOf(Exits(2), Says("made no use of FACTRO")));
}

TEST_F(OldSide, AnArchivesAddressIsFetchedAgainInEachRun) {
  const std::string compare =
      "$LOCKSTEP compare --kokkos file://$PWD/k.tar file://$PWD/k.tar --build-only";
  sh("echo 1 > a && tar cf k.tar a; " + compare);
  sh("echo 2 > a && tar cf k.tar a; " + compare);
  EXPECT_EQ(sh("ls cache/builds/*.json | wc -l").output, "2\n");
}

/// A repository whose program prints a time.
class OldCommand : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(in_git(R"(git init -q -b trunk $FORMAT repo && cd repo && echo build > .gitignore &&
        printf '#!/bin/sh\necho took 1\n' > app.sh && chmod +x app.sh && commit && git tag v1 &&
        sed -i s/1/2/ app.sh && commit && mkdir build && cp app.sh build/app)"),
                Exits(0));
  }

  Finished in_git(const std::string& script) const {
    return sh(R"(top=$PWD
      export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.org GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.org
      commit() { git add -A && git commit -qm next; }
      against() {
        "$LOCKSTEP" check --against HEAD~ --regex 'took (\S+)' --unit s --json "$top/out.json" \
          --build "${BUILD:-mkdir build && cp app.sh build/app}" --command "$@"
      }
      )" + script);
  }
};

TEST_F(OldCommand, RunsItsOwnProgramHoweverThatIsNamed) {
  for (const char* way :
       {R"(cd repo; against "cd $PWD && build/app")", "cd repo; PATH=$PWD/build:$PATH against app",
        "ln -s repo link; cd link; against $PWD/build/app",
        "ln -s repo/build/app app; cd repo; against $top/app"}) {
    EXPECT_THAT(in_git(way), AllOf(Exits(1), Says("100.0% more"))) << way;
  }
}

TEST_F(OldCommand, PathsMayHaveBlanks) {
  EXPECT_THAT(
      in_git(
          "cmake --install " BUILD_DIR
          " --prefix 'my tools' && mv repo 'my repo' && cd 'my repo' && "
          R"(LOCKSTEP="$top/my tools/bin/lockstep" LOCKSTEP_CACHE="$top/my cache" against "'$PWD/build/app'")"),
      Exits(1));
}

TEST_F(OldCommand, IsRefusedIfItCanOnlyRunTodays) {
  EXPECT_THAT(in_git("cp repo/build/app installed; cd repo; against $top/installed"),
              AllOf(Exits(4), Says("nothing of its own commit")));
  EXPECT_THAT(
      in_git(
          R"(echo "cat .gitignore; $top/repo/build/app" > wrapper; cd repo; against "sh $top/wrapper")"),
      AllOf(Exits(4), Says("uses today's"), Says("build/app")));
}

TEST_F(OldCommand, ABisectIsRefusedIfEachCommitWouldRunTodays) {
  EXPECT_THAT(
      in_git(R"(cd repo; PATH=$PWD/build:$PATH $LOCKSTEP bisect --repo . --good v1 --bad HEAD \
                          --build true --command app --regex 'took (.)' --unit s)"),
      AllOf(Exits(4), Says("uses nothing of its own commit")));
}

TEST_F(OldCommand, IsCheckedOutFromTheClonesThatCiMakes) {
  EXPECT_THAT(in_git("cd repo; BUILD='git describe --tags | grep v1' against ./app.sh"), Exits(1));
  EXPECT_THAT(in_git("git -C repo config uploadpack.allowFilter true && "
                     "git clone -q --filter=blob:none file://$top/repo partial && rm -r cache && "
                     "cd partial && against ./app.sh"),
              Exits(1));
  EXPECT_THAT(
      in_git(
          "git init -q -b trunk --object-format=sha256 long && cd long && "
          "git -C ../repo fast-export trunk | git fast-import --quiet && git checkout -q trunk && "
          "against ./app.sh"),
      Exits(1));
}

TEST_F(OldCommand, GetsItsOwnSubmoduleWithoutAskingItsServer) {
  ASSERT_THAT(
      in_git("git init -q top && cd top && git -c protocol.file.allow=always submodule add -q "
             "../repo lib && "
             "git -C lib checkout -q v1 && commit && git -C lib checkout -q trunk && commit"),
      Exits(0));
  EXPECT_THAT(in_git("mv repo gone && cd top && BUILD=true against lib/app.sh"), Exits(1));
  // A shallow submodule lacks the old commit, which then has to be fetched.
  EXPECT_THAT(
      in_git("mv gone repo && rm -r cache && git clone -q file://$top/top clone && cd clone && "
             "git -c protocol.file.allow=always submodule update -q --init --depth 1 && "
             "BUILD=true against lib/app.sh"),
      Exits(1));
  EXPECT_THAT(in_git("rm -r cache && cd clone && "
                     "git config submodule.lib.url http://ci:hunter2hunter2@127.0.0.1:1/lib.git && "
                     "BUILD=true against lib/app.sh"),
              AllOf(Exits(4), Says("could not fetch the submodule"), Not(Says("hunter2"))));
  EXPECT_THAT(sh("grep -r hunter2 cache out.json"), Exits(1));
}

TEST_F(OldCommand, GetsItsOwnLargeFiles) {
  if (sh("command -v git-lfs").code != 0) GTEST_SKIP() << "there is no git-lfs";
  EXPECT_THAT(in_git("cd repo && git lfs install --local && git lfs track time.txt && "
                     "echo took 1 > time.txt && commit && echo took 2 > time.txt && commit && "
                     "against 'cat time.txt'"),
              Exits(1));
}

}  // namespace
}  // namespace lockstep::test
