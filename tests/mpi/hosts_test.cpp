#include "mpi/fixture.hpp"

namespace lockstep::test {
namespace {

/// On the two hosts of examples/two-hosts. The far one has its own /tmp.
class Hosts : public MpiTest {
 protected:
  Hosts() : MpiTest("/var/tmp") {}

  void SetUp() override {
    const Finished tried = on_hosts("cp $KERNELS $PLANTED $RANKS .");
    if (tried.code == 77) GTEST_SKIP() << tried.output;
    ASSERT_THAT(tried, Exits(0));
  }

  /// The script finds the launcher for so many ranks a host in $(launcher N).
  Finished on_hosts(const std::string& script) const {
    const std::string flags =
        is_open_mpi() ? "--bind-to none --mca btl tcp,self --mca mpi_yield_when_idle 1"
                      : "-launcher rsh -launcher-exec $REMOTE_SHELL -genv UCX_TLS tcp,self";
    scratch_.write("script", "launcher() { echo \"" MPIEXEC
                             " -n $((2 * $1)) -host near:$1,far:$1 " +
                                 flags + "\"; }\n" + script);
    return sh("TRACER=$PWD " + shell_quote(SOURCE_DIR "/examples/two-hosts") + " bash script");
  }
};

using TimedHosts = Hosts;

TEST_F(TimedHosts, ASlowerKernelIsFoundAcrossThem) {
  EXPECT_THAT(on_hosts("$LOCKSTEP compare --no-explain lockstep-kernels lockstep-kernels-planted "
                       "--threshold 30% "
                       "--filter atoms:4096 --env OMP_NUM_THREADS=1 --b-env PLANT_FORCE=3 "
                       "--launcher \"$(launcher 1)\""),
              AllOf(Exits(1), Says("2 nodes, 1 rank a node")));
}

// The first launch fails on the far host, which must not take lockstep's time-out of 60 s.
TEST_F(TimedHosts, EachRankOfEachGetsItsOwnSetting) {
  ASSERT_THAT(
      on_hosts("timeout 55 $LOCKSTEP run ranks-worker --budget 1ms --json out.json --env SHOW=PORT "
               "--env 'PORT=a \"b\" {local_rank:x|y}' --launcher \"$(launcher 2)\""),
      AllOf(Exits(0), Says("rail1 on far")));
  EXPECT_EQ(seen(), R"(a "b" x;a "b" y;a "b" x;a "b" y;)");
}

TEST_F(Hosts, ARankThatHangsOnTheFarOneIsNamedAndEnded) {
  EXPECT_THAT(on_hosts("$LOCKSTEP run ranks-worker --timeout 5s --env FAULT=hang --env TRACER=$PWD "
                       "--launcher \"$(launcher 1)\""),
              AllOf(Exits(4), Says("rank 1 on far is busy outside MPI")));
  EXPECT_THAT(sh(R"sh(await '[ -z "$(traced)" ]')sh"), Exits(0));
}

// Without the cache, only the near rank could say which files it reads.
TEST_F(Hosts, ACacheThatCannotBeWrittenIsRefused) {
  EXPECT_THAT(
      on_hosts(R"sh($LOCKSTEP record ranks-worker --budget 1ms --launcher "$(launcher 1)" || exit 90
      rm -r cache/drafts; touch cache/drafts
      $LOCKSTEP check ranks-worker --budget 1ms --launcher "$(launcher 1)")sh"),
      AllOf(Exits(4), Says("ranks on other hosts")));
}

/// Slurm sorts its nodes by name, so the first ranks are on the far one.
class TimedSlurm : public Hosts {
 protected:
  void SetUp() override {
    Hosts::SetUp();
    if (sh("PATH=$PATH:/usr/sbin; for p in slurmctld slurmd sbatch; do command -v $p || exit; done")
            .code != 0) {
      GTEST_SKIP() << "needs slurmctld, slurmd and sbatch";
    }
  }

  Finished on_cluster(const std::string& script) const {
    scratch_.write("jobs", script);
    return on_hosts(
        std::string("cp $LOCKSTEP ${LOCKSTEP%/*}/liblockstep-*.so .; export OMP_NUM_THREADS=1 "
                    "OMPI_MCA_pml=ob1 ") +
        (is_open_mpi() ? "SLURM_MPI_TYPE=pmix" : "SLURM_MPI_TYPE=pmi2 UCX_TLS=tcp,self") +
        "\nbash " + shell_quote(SOURCE_DIR "/tests/mpi/slurm.sh") + " bash jobs");
  }
};

TEST_F(TimedSlurm, TheExampleJobRecordsABaselineAndChecksAgainstIt) {
  EXPECT_THAT(on_cluster("CASES='^mpi/latency/bytes:8$' sbatch --wait --output job.out " +
                         shell_quote(SOURCE_DIR "/examples/slurm/gate.sbatch") +
                         " . --threshold 200%; code=$?; cat job.out; exit $code"),
              AllOf(Exits(0), Says("2 nodes, 1 rank a node")));
  ASSERT_THAT(sh("ls baselines/*.json && mv lockstep-1.json out.json"), Exits(0));
  EXPECT_EQ(verdict("mpi/latency"), "same");
  EXPECT_EQ(json()["alternated"], false);
  EXPECT_THAT(json()["sides"]["new"]["hosts"], ::testing::ElementsAre("far", "near"));
}

TEST_F(TimedSlurm, TheExampleJobForGitLabGatesInAnAllocation) {
  EXPECT_THAT(on_cluster(R"sh(PATH=$PWD:$PATH
      nodes='--nodes=2 --ntasks-per-node=1'
      salloc $nodes lockstep record ranks-worker --launcher srun --budget 1ms || exit 90
      )sh" + shell_quote(SOURCE_DIR "/ci/recipes/slurm-gate") +
                         R"( "$nodes" ranks-worker --b-env FAULT=hang --timeout 5s)"),
              AllOf(Exits(4), Says("The cache has the worker")));
  EXPECT_THAT(scratch_.read("lockstep-reports/gate.xml"), HasSubstr("<error message="));
}

TEST_F(TimedSlurm, BothSidesGetTheSameNodeOfALargerJob) {
  ASSERT_THAT(on_cluster("salloc --nodes 2 ./lockstep compare ranks-worker ranks-worker --launcher "
                         "'srun -N1 -n1' --budget 1ms --b-env OTHER=1 --json out.json"),
              Exits(3));
  EXPECT_EQ(json()["sides"]["new"]["hosts"], json()["sides"]["old"]["hosts"]);
}

TEST_F(TimedSlurm, SrunGivesEachRankItsSettingAndOneThatHangsLeavesNoStep) {
  EXPECT_THAT(on_cluster(R"sh(salloc --nodes 2 --ntasks-per-node 2 --overcommit sh -c '
      ./lockstep run ranks-worker --launcher srun --budget 1ms --json out.json \
        --env SHOW=PORT --env PORT={local_rank} || exit 90
      ./lockstep run ranks-worker --launcher srun --timeout 5s --env FAULT=hang --env TRACER=$PWD
      code=$?
      for _ in $(seq 100); do [ -z "$(squeue -hs -o %i)" ] && exit $code; sleep 0.1; done; exit 91')sh"),
              AllOf(Exits(4), Says("rank 3 on near is busy outside MPI")));
  EXPECT_EQ(seen(), "0;1;0;1;");
  EXPECT_THAT(sh(R"sh(await '[ -z "$(traced)" ]')sh"), Exits(0));
}

}  // namespace
}  // namespace lockstep::test
