#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class KokkosPrograms : public CommandTest {
 protected:
  static std::string on_two_ranks() {
    return std::string_view(MPIEXEC).empty() ? "" : " --launcher " + shell_quote(MPIEXEC " -n 2");
  }
};

using TimedKokkosPrograms = KokkosPrograms;

TEST_F(TimedKokkosPrograms, TheReportNamesTheKernelThatSlowed) {
  EXPECT_THAT(lockstep("compare --commands \"$BIN/kokkos-program 1\" \"$BIN/kokkos-program 4\" "
                       "--figure kernels --env OMP_NUM_THREADS=1 --threshold 50% --budget 120s" +
                       on_two_ranks()),
              AllOf(Exits(1), Says("Likely cause: the kernel pair force"), Says("under 1%")));
  EXPECT_EQ(verdict("kernel/pair force"), "slower");
  EXPECT_EQ(verdict("region/timestep"), "slower");
  EXPECT_NE(verdict("kernel/app::Churn"), "slower");
  EXPECT_THROW(row("kernel/trifle"), std::runtime_error);
  EXPECT_THAT(lockstep("list --command $BIN/kokkos-program --figure kernels --filter trifle"),
              Says("kernel/trifle"));
}

TEST_F(KokkosPrograms, OneThatNeverFinalizesIsAnError) {
  EXPECT_THAT(lockstep("run --command \"$BIN/kokkos-program 1 leave\" --figure kernels"),
              AllOf(Exits(4), Says("Kokkos::finalize")));
}

TEST_F(KokkosPrograms, TheInstalledCommandFindsItsToolsLibrary) {
  EXPECT_THAT(sh("cmake --install " + shell_quote(BUILD_DIR) +
                 " --prefix prefix >/dev/null && "
                 "prefix/bin/lockstep list --command $BIN/kokkos-program --figure kernels"),
              AllOf(Exits(0), Says("kernel/pair force")));
}

TEST_F(TimedKokkosPrograms, TheStandAloneExampleBuildsAndGates) {
  if (std::string_view(MPIEXEC).empty()) GTEST_SKIP() << "it needs MPI";
  ASSERT_THAT(
      sh("cmake --install " + shell_quote(BUILD_DIR) + " --prefix prefix && " +
         "cp -r prefix/share/doc/Lockstep/examples/own-kernel . && CXX=" + shell_quote(COMPILER) +
         " cmake -S own-kernel -B build -G " + shell_quote(GENERATOR) +
         " -DCMAKE_BUILD_TYPE=Release " MPI_OPTION " \"-DCMAKE_PREFIX_PATH=$PWD/prefix;\"" +
         shell_quote(KOKKOS_PREFIX)),
      Exits(0));
  const std::string quietly = MPI_ENVIRONMENT " OMP_NUM_THREADS=1 ";
  EXPECT_THAT(sh(quietly + "cmake --build build --target record-relax"),
              AllOf(Exits(0), Says("2 ranks a node"), Says("relax/bounds:256x2")));
  EXPECT_THAT(
      sh("sed -i 's/sweeps = 1/sweeps = 3/' own-kernel/relax.cpp && cmake --build build && " +
         quietly + "ctest --test-dir build --output-on-failure"),
      AllOf(Exits(8), Says("slower: relax/bounds:")));
}

TEST_F(TimedKokkosPrograms, RealLammpsIsSlowerWithAThickSkin) {
  if (sh("command -v lmp").code != 0) GTEST_SKIP() << "LAMMPS is not installed";
  EXPECT_THAT(sh(MPI_ENVIRONMENT
                 " " SOURCE_DIR
                 "/examples/lammps/replay $BIN --threshold 10% --budget 120s --json out.json"),
              AllOf(Exits(1), Says("timesteps/s"), Says("of which:")));
  const auto found = row("lammps/run:1/atoms:1728");
  EXPECT_GT(found["new_phases"]["neigh"], found["old_phases"]["neigh"]);
}

}  // namespace
}  // namespace lockstep::test
