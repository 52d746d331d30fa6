#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Matrix : public CommandTest {
 protected:
  Finished matrix(const std::string& plan, const std::string& flags = "") const {
    scratch_.write("plan.toml", plan);
    return lockstep("matrix plan.toml " + flags);
  }

  /// Each cell's verdict on one case, in the plan's order.
  std::string verdicts(const std::string& name) const {
    std::vector<std::string> found;
    for (const auto rows = json().at("cases"); const auto& each : rows) {
      if (each.at("name").get<std::string>().starts_with(name)) found.push_back(each.at("verdict"));
    }
    return join(found, " ");
  }

  static std::string scripted() { return "worker = '" BIN_DIR "/scripted-worker'\n"; }
};

TEST_F(Matrix, ComparesEachCellWithTheReference) {
  const std::string plan = scripted() + "env.COST = ['0.5', 1, 2]\nreference.env.COST = 1\n";
  EXPECT_THAT(matrix(plan, "--dry-run"),
              AllOf(Exits(0), Says("#1    COST=1        reference"), Says("3 cells")));
  EXPECT_THAT(matrix(plan), AllOf(Exits(1), Says("100.0  -50.0%  faster  +100.0%  slower"),
                                  Says("in #3, alpha")));
  EXPECT_EQ(verdicts("beta"), "same same");
  EXPECT_EQ(json()["cells"][2]["axes"]["env.COST"], "2");
  EXPECT_THAT(matrix(plan, "--filter beta"), Exits(0));
  EXPECT_THAT(matrix("threshold = '200%'\n" + plan), Exits(0));
}

TEST_F(Matrix, ACellThatFailsLeavesTheOthersInLockStep) {
  EXPECT_THAT(
      matrix(scripted() +
             "env.FAULT = ['', 'crash-start', 'crash-set-up', 'crash-turn', 'wrong', 'none']"),
      AllOf(Exits(4), Says("last words"), Says("#5: FAULT=wrong failed: 2 + 2"),
            Not(Says("alternated"))));
  EXPECT_EQ(json()["cells"][1]["status"], "failed");
  EXPECT_EQ(verdicts("alpha"), "failed failed failed same");
  EXPECT_EQ(verdicts("beta"), "same same same same");

  EXPECT_THAT(matrix(scripted() + "env.FAULT = ['crash-start', 'none']"),
              AllOf(Exits(4), Says("#2 stands in")));
  EXPECT_NEAR(json()["reference_cases"][0]["per_second"], 100, 1e-9);
}

TEST_F(Matrix, LoadsRealModules) {
  if (sh("command -v modulecmd").code != 0) GTEST_SKIP() << "needs Environment Modules";
  scratch_.write("modules/speed/slow", "#%Module\nsetenv COST 3\n");
  scratch_.write("modules/speed/plain", "#%Module\nunsetenv COST\n");
  const std::string run =
      "COST=2 MODULEPATH=$PWD/modules $LOCKSTEP matrix plan.toml --json out.json";
  scratch_.write("plan.toml", scripted() + "modules = ['speed/plain', 'speed/slow']");
  EXPECT_THAT(sh(run), Exits(1));
  EXPECT_NEAR(ratio("alpha"), 3, 1e-9);
  EXPECT_EQ(json()["cells"][1]["fingerprint"]["software"]["module.speed"], "speed/slow");
  scratch_.write("plan.toml", scripted() + "modules = ['speed/plain', 'speed/slwo']");
  EXPECT_THAT(sh(run), AllOf(Exits(2), Says("module load speed/slwo failed")));
}

TEST_F(Matrix, LoadsModulesWithLmod) {
  const std::string lmod = SOURCE_DIR "/build/lmod/usr/share/lmod/lmod/libexec/lmod";
  if (!fs::exists(lmod)) GTEST_SKIP() << "needs the Lmod that ci/test unpacks";
  scratch_.write("modules/speed/plain.lua", "setenv('COST', '1')");
  // Its sh output for this is a Bash function.
  scratch_.write("modules/speed/slow.lua",
                 "setenv('COST', '3') set_shell_function('my-tool', 'local a=(1 2)', '')");
  const std::string run =
      "LMOD_CMD=" + lmod +
      " MODULEPATH=$PWD/modules HOME=$PWD $LOCKSTEP matrix plan.toml --json out.json";
  scratch_.write("plan.toml", scripted() + "modules = ['speed/plain', 'speed/slow']");
  ASSERT_THAT(sh(run), Exits(1));
  EXPECT_NEAR(ratio("alpha"), 3, 1e-9);
  scratch_.write("plan.toml", scripted() + "modules = ['speed/plain', 'speed/slwo']");
  EXPECT_THAT(sh(run), AllOf(Exits(2), Says("module load speed/slwo failed")));
}

TEST_F(Matrix, AModuleThatFailsWithExitCode0IsNotLoaded) {
  scratch_.write("modulecmd",
                 "#!/bin/sh\necho \"ModuleCmd_Load.c(213):ERROR:105: Unable to locate a modulefile "
                 "for '$3'\" >&2\n");
  scratch_.write("plan.toml", scripted() + "modules = ['gcc/12', 'gcc/31']");
  EXPECT_THAT(
      sh("chmod +x modulecmd; LMOD_CMD= MODULES_CMD=$PWD/modulecmd $LOCKSTEP matrix plan.toml"),
      AllOf(Exits(2), Says("Unable to locate")));
}

TEST_F(Matrix, BuildsAUsersProjectOnceForEachChoiceThatAffectsIt) {
  ASSERT_THAT(
      sh("cmake --install " BUILD_DIR " --prefix prefix && cp -r " SOURCE_DIR "/tests/project ."),
      Exits(0));
  const std::string plan =
      "project = 'project'\nworker = 'bench'\ncompiler = '" COMPILER
      "'\n"
      "env.UNRELATED = [1, 2]\n[cmake]\nFACTOR = [1, 2, 'oops']\nBUDGET = '1s'\n"
      "CMAKE_CXX_FLAGS = '" COMPILER_FLAGS "'\nCMAKE_PREFIX_PATH = '" +
      (scratch_.path() / "prefix").string() + "'\n";
  EXPECT_THAT(matrix(plan, "--no-build"), AllOf(Exits(4), Says("--build-only")));
  EXPECT_THAT(matrix(plan, "--build-only"),
              AllOf(Exits(4), Says("oops"), Says("The whole log is")));
  EXPECT_EQ(json()["builds"], 3);
  EXPECT_THAT(sh("PATH=/nowhere $LOCKSTEP matrix plan.toml --no-build --json out.json"),
              AllOf(Exits(4), Says("2 cells did not build")));
  EXPECT_EQ(verdicts("work"), "slower same slower");
  EXPECT_THAT(sh("cd project; git init -q; git add .; echo 1 > results.txt; $LOCKSTEP matrix "
                 "../plan.toml --no-build"),
              Says("2 cells did not build"));
  EXPECT_THAT(sh("echo 0.02 > project/cost.txt; $LOCKSTEP matrix plan.toml --no-build"),
              Says("6 cells did not build"));
}

#ifdef KOKKOS_SOURCE

// The three are one Kokkos, which this build has compiled already.
TEST_F(Matrix, BuildsTheKernelsThatTheFilterNeedsAgainstAKokkosFromAnywhere) {
  if (std::string_view(KOKKOS_SOURCE).empty()) GTEST_SKIP() << "this build's Kokkos has no source";
  ASSERT_THAT(sh("mkdir -p cache/kokkos broken/core/src && cp -r " KOKKOS_PREFIX " cache/kokkos && "
                 "cp -r " KOKKOS_SOURCE " source && tar cf kokkos.tar source && "
                 "touch broken/core/src/Kokkos_Core.hpp && "
                 "echo 'message(FATAL_ERROR Mangled)' > broken/CMakeLists.txt && cd source && "
                 "git init -q && git add -Af && git -c user.name=t -c user.email=t@example.org "
                 "commit -qm v1 && git tag v1"),
              Exits(0));
  const std::string mirror = "file://" + (scratch_.path() / "source").string() + "@v1";
  const std::string build = "-D LOCKSTEP_KOKKOS_BACKEND=" KOKKOS_BACKEND " --compiler " COMPILER
                            " -D 'CMAKE_CXX_FLAGS=" COMPILER_FLAGS "'";
  const std::string flags = "--filter primitives/launch --budget 1ms --preset serial " + build;
  EXPECT_THAT(matrix("kokkos = ['kokkos.tar', 'broken', '" + mirror + "']", flags),
              AllOf(Exits(4), Says("Mangled")));
  EXPECT_EQ(verdicts("primitives/launch"), "undecided");
  EXPECT_THAT(sh("grep -h 'Building CXX.*kernel' cache/builds/*.log"),
              AllOf(Says("dispatch.cpp"), Not(Says("tersoff")), Not(Says("halo"))));
  EXPECT_THAT(sh("mv source gone; $LOCKSTEP compare --kokkos kokkos.tar " + mirror +
                 " --no-build " + flags),
              AllOf(Exits(3), Says("old: Kokkos kokkos.tar")));
  EXPECT_THAT(matrix("kokkos = ['kokkos.tar', 'nowhere']"),
              AllOf(Exits(2), Says("no Kokkos at 'nowhere'")));

  EXPECT_THAT(sh("cmake --install " BUILD_DIR
                 " --prefix prefix && prefix/bin/lockstep compare --kokkos broken broken; "
                 "cat cache/builds/*.log"),
              Says("-S " + (scratch_.path() / "prefix/share/lockstep/project").string()));

  const std::string own =
      "compare --kokkos kokkos.tar gone --project project --worker bench -D BUDGET=1s "
      "-D CMAKE_PREFIX_PATH=$PWD/prefix " +
      build;
  EXPECT_THAT(sh("cp -r " SOURCE_DIR "/tests/project . && $LOCKSTEP " + own),
              AllOf(Exits(4), Says("never calls find_package(Kokkos)")));
  EXPECT_THAT(
      sh("echo 'find_package(Kokkos REQUIRED)' >> project/CMakeLists.txt; $LOCKSTEP " + own),
      Exits(0));

  // The project has no presets of its own.
  EXPECT_THAT(lockstep("compare --kokkos kokkos.tar gone --project project --worker bench "
                       "-D BUDGET=1s -D CMAKE_PREFIX_PATH=$PWD/prefix --preset serial"),
              AllOf(Exits(0), Says("its Kokkos has SERIAL\n")));
}

TEST_F(Matrix, LaunchConfigurationsAreCellsWithTheSameCases) {
  EXPECT_THAT(
      matrix("worker = '" BIN_DIR "/lockstep-kernels'\nlaunch = ['default', '256x3']",
             "--filter atoms:4096"),
      AllOf(Exits(4), Says("atoms:4096/bounds:chosen"), Says("change nothing on this back end")));
}

#endif

}  // namespace
}  // namespace lockstep::test
