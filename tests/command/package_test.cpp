#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// A new user's project: tests/workers/plain.cpp, which is an ordinary Google Benchmark source.
class Package : public CommandTest {
 protected:
  void write_project(const std::string& finding) const {
    scratch_.write("mine/bench.cpp", read_file(SOURCE_DIR "/tests/workers/plain.cpp").value());
    scratch_.write("mine/CMakeLists.txt",
                   "cmake_minimum_required(VERSION 4.4)\nproject(Mine LANGUAGES CXX)\n" + finding +
                       "\nadd_executable(bench bench.cpp)\n"
                       "target_link_libraries(bench PRIVATE Lockstep::main)\nenable_testing()\n"
                       "lockstep_add_gate(NAME gate WORKER bench FILTER char THRESHOLD 50%)\n");
  }

  Finished configure(const std::string& options, const std::string& compiler = COMPILER) const {
    return sh("CXX=" + shell_quote(compiler) + " CXXFLAGS=" + shell_quote(COMPILER_FLAGS) +
              " cmake -S mine -B build -G " + shell_quote(GENERATOR) +
              " -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON"
              " -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"
              " -DCMAKE_BUILD_TYPE=Release " +
              options);
  }

  /// As the README has it.
  void expect_main_job_done(const std::string& prefix, const std::string& bench) const {
    const std::string path = "export PATH=$PWD/" + prefix + "/bin:$PATH; ";
    const std::string worker = bench + " --filter char";
    EXPECT_THAT(sh(path + "lockstep record " + worker), Exits(0));
    EXPECT_THAT(sh(path + "lockstep check " + worker + " --threshold 50%"), Exits(0));
    EXPECT_THAT(sh(path + "lockstep check " + worker + " --b-env WORK=3"), Exits(1));
    scratch_.write("old.txt", "# OSU MPI Latency Test v7.4\n# Size  Avg Latency(us)\n8  1.00\n");
    EXPECT_THAT(sh(path + "sed s/1.00/2.00/ old.txt > new.txt; lockstep diff old.txt new.txt"),
                Exits(1));
  }
};

TEST_F(Package, TheArchiveWorksWhereverItIsUnpacked) {
  ASSERT_THAT(
      sh("cpack --config " + shell_quote(BUILD_DIR "/CPackConfig.cmake") +
         " -B packed && mkdir 'some place' && tar -xf packed/lockstep-*.tar.gz -C 'some place'"
         " --strip-components=1 && rm -r packed && ln -s 'some place' prefix"),
      Exits(0));
  EXPECT_THAT(sh("grep -rlIF " + shell_quote(SOURCE_DIR "/") +
                 " prefix/lib*; "
                 "ldd prefix/bin/lockstep | grep -F " +
                 shell_quote(SOURCE_DIR "/"))
                  .output,
              "");
  write_project("find_package(Lockstep REQUIRED)");
  ASSERT_THAT(configure("\"-DCMAKE_PREFIX_PATH=$PWD/some place\""), Exits(0));
  ASSERT_THAT(sh("cmake --build build"), Exits(0));
  expect_main_job_done("prefix", "build/bench");
}

TEST_F(Package, FetchContentNeedsOnlyAGitAddress) {
  ASSERT_THAT(sh("mkdir upstream && cd " + shell_quote(SOURCE_DIR) + R"( &&
      cp -r CMakeLists.txt CMakePresets.json *.md ci cmake docs examples harness kernels "$OLDPWD/upstream" &&
      cd "$OLDPWD/upstream" && git init -q -b main && git add -A &&
      git -c user.name=test -c user.email=test@example.org commit -qm all)"),
              Exits(0));
  write_project("include(FetchContent)\nFetchContent_Declare(Lockstep GIT_REPOSITORY file://" +
                scratch_.path().string() +
                "/upstream GIT_TAG main)\nFetchContent_MakeAvailable(Lockstep)");
  ASSERT_THAT(configure("-DCMAKE_CXX_FLAGS_RELEASE=-O0"), Exits(0));
  ASSERT_THAT(sh("cmake --build build -j 2 && cmake --build build --target record-gate"), Exits(0));
  EXPECT_THAT(sh("ctest --test-dir build"), AllOf(Exits(0), Says("Passed"), Says("out of 1")));
  ASSERT_THAT(
      sh("cmake --install build --prefix prefix && mv build/bench . && rm -rf build upstream"),
      Exits(0));
  expect_main_job_done("prefix", "./bench");
}

/// Each nvcc needs a host compiler that is older than Lockstep's.
class OlderCompiler : public Package {
 protected:
  void SetUp() override {
    compiler_ = trim(sh("for v in 11 12 13 14 15; do command -v g++-$v && break; done").output);
    if (compiler_.empty()) GTEST_SKIP() << "there is no GCC from 11 to 15";
  }

  std::string compiler_;
};

TEST_F(OlderCompiler, BuildsAWorkerWithTheInstalledPackage) {
  if (std::string_view(COMPILER_FLAGS).contains("-fsanitize"))
    GTEST_SKIP() << "each GCC has its own sanitizers";
  write_project("find_package(Lockstep REQUIRED)");
  ASSERT_THAT(sh("cmake --install " + shell_quote(BUILD_DIR) + " --prefix prefix"), Exits(0));
  ASSERT_THAT(configure("-DCMAKE_PREFIX_PATH=$PWD/prefix", compiler_), Exits(0));
  ASSERT_THAT(sh("cmake --build build"), Exits(0));
  expect_main_job_done("prefix", "build/bench");
}

TEST_F(OlderCompiler, IsRefusedForTheCommand) {
  EXPECT_THAT(sh("CXX=" + compiler_ + " cmake -B build -S " + shell_quote(SOURCE_DIR)),
              AllOf(Not(Exits(0)), Says("Lockstep needs GCC 16")));
}

TEST_F(Package, WhatIsLoadedIntoAProgramNeedsNoCxxLibrary) {
  EXPECT_THAT(sh("readelf -d " + shell_quote(BIN_DIR) + "/liblockstep-*.so"),
              AllOf(Exits(0), Says("liblockstep-profiler"), Not(Says("libstdc++"))));
}

TEST_F(Package, HelpHasAnExampleForEveryCommand) {
  const std::string help = sh("$LOCKSTEP --help").output;
  const std::size_t start = help.find('\n', lower_case(help).find("subcommands:"));
  const std::vector<std::string> lines =
      split(help.substr(start, help.find("Examples:") - start), '\n');
  ASSERT_GE(lines.size(), 10);
  for (const std::string& line : lines) {
    if (line.starts_with("   ") || trim(line).empty()) continue;
    const std::string name = split(line, ' ').front();
    EXPECT_THAT(help, HasSubstr("  lockstep " + name + " "));
    EXPECT_THAT(sh("$LOCKSTEP " + name + " --help"), Says("Example: lockstep " + name + " "));
  }
}

// With a Kokkos of one file, so that nothing is compiled.
TEST_F(Package, KokkosIsDownloadedFromAMirrorAndHeldToItsChecksum) {
  scratch_.write("kokkos-5.2.2/CMakeLists.txt", "mirrored");
  scratch_.write("fetch.cmake", "cmake_minimum_required(VERSION 4.4)\ninclude(" SOURCE_DIR
                                "/cmake/KokkosSources.cmake)\n"
                                "lockstep_kokkos_source(upstream ${kokkos_cache} source)");
  const std::string fetch =
      "LOCKSTEP_CACHE=$PWD/cache cmake -DLOCKSTEP_KOKKOS_URL=file://$PWD/k.tgz ";
  EXPECT_THAT(sh("tar czf k.tgz kokkos-5.2.2; " + fetch + "-P fetch.cmake"),
              AllOf(Exits(1), Says("SHA-256")));
  EXPECT_THAT(
      sh(fetch + "-DLOCKSTEP_KOKKOS_SHA256=$(sha256sum < k.tgz | cut -c-64) -P fetch.cmake"),
      Exits(0));
  EXPECT_EQ(scratch_.read("cache/kokkos/source-5.2.2/CMakeLists.txt"), "mirrored");
}

}  // namespace
}  // namespace lockstep::test
