#include "mpi/fixture.hpp"

namespace lockstep::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;

class Ranks : public MpiTest {
 protected:
  /// Of 6 ranks, the last is not among those that the harness gives turns to itself.
  std::string ending_after(const std::string& fault) const {
    const Finished done =
        sh("TRACER=$PWD $LOCKSTEP run $RANKS --timeout 5s --env FAULT=" + fault + on_ranks(6));
    EXPECT_THAT(done, Exits(4));
    EXPECT_EQ(sh("traced").output, "") << "processes were left behind";
    return done.output;
  }

  /// Two InfiniBand adapters, which the worker's RAIL names.
  std::string with_two_adapters() const {
    for (const fs::path adapter : {"mlx5_0", "mlx5_1"}) {
      const fs::path port = "sys/class/infiniband" / adapter / "ports/1";
      scratch_.write(port / "state", "4: ACTIVE\n");
      scratch_.write(port / "counters/port_xmit_data", "0\n");
      scratch_.write(port / "counters/port_rcv_data", "0\n");
    }
    return on_ranks(2) + "--budget 1ms --env LOCKSTEP_SYSFS=$PWD/sys ";
  }
};

using TimedRanks = Ranks;

TEST_F(TimedRanks, TheSlowestDecidesAndIsNamed) {
  ASSERT_THAT(lockstep("run $RANKS --env FAULT=lag" + on_ranks(2)),
              AllOf(Exits(0), Says("Straggling: rank 1 on")));
  EXPECT_GE(row("mpi/work").at("seconds"), 0.02);
  EXPECT_THAT(row("mpi/work").at("spread").at("stragglers"), ElementsAre(1));
}

TEST_F(Ranks, AMainThatCallsGoogleBenchmarkTellsOfThemInOneLine) {
  ASSERT_THAT(lockstep("run $RANKS --env PLAIN=1 --env FAULT=lag --budget 1ms" + on_ranks(2)),
              Exits(0));
  EXPECT_GE(row("mpi/work").at("seconds"), 0.02);
}

TEST_F(Ranks, AFunctionThatOnlyTheLastRunsIsInTheFootprint) {
  EXPECT_THAT(
      sh("LOCKSTEP_TIME_ALL=0 $LOCKSTEP compare $BIN/last-rank-1 $BIN/last-rank-2 --as-built "
         "--no-explain --json out.json" +
         on_ranks(3)),
      AllOf(Exits(1), Says("cost_of_last_rank"), Says("1 is unchanged")));
  EXPECT_NEAR(ratio("uneven"), 2, 0.01);
}

// Without a direct copy, a one-sided call needs its target to be in MPI.
TEST_F(Ranks, NoneLeavesMpiWhileAnothersFirstStepNeedsIt) {
  EXPECT_THAT(
      lockstep("run $RANKS --env FAULT=get --timeout 10s --budget 1ms "
               "--env OMPI_MCA_btl_vader_single_copy_mechanism=none --env OMPI_MCA_osc=^ucx" +
               on_ranks(2)),
      Exits(0));
  EXPECT_GE(row("mpi/work").at("seconds"), 0.02);
}

TEST_F(Ranks, OneThatDiesIsNamed) {
  EXPECT_THAT(ending_after("die"), ContainsRegex("lost rank 5 on [^ ]+ during a turn"));
}

TEST_F(Ranks, OneThatHangsIsNamed) {
  EXPECT_THAT(
      ending_after("hang"),
      ContainsRegex("5 s during a turn[^:]*: rank 5 on [^ ]+ is busy "
                    "outside MPI; .* are in MPI.*The stack of rank 5 on [^ ]+:\n +pause in libc"));
}

TEST_F(Ranks, OneThatIsStoppedIsNamed) {
  EXPECT_THAT(ending_after("stop"), ContainsRegex("rank 5 on [^ ]+ is silent"));
}

TEST_F(TimedRanks, MoreOfThemDoNotAddToTheHarnesssTurn) {
  const auto in_a_turn = [&](int ranks) {
    EXPECT_THAT(lockstep("run $RANKS --budget 1ms" + on_ranks(ranks)), Exits(0));
    const nlohmann::json overhead = json().at("overhead");
    const double turns = overhead.at("turns");
    return std::pair(overhead.at("messages").get<double>() / turns,
                     overhead.at("bytes").get<double>() / turns);
  };
  EXPECT_EQ(in_a_turn(2).first, 4);
  const auto [messages, bytes] = in_a_turn(8);
  const auto [more_messages, more_bytes] = in_a_turn(32);
  EXPECT_EQ(more_messages, messages);
  EXPECT_LT(more_bytes, 1.1 * bytes);
}

TEST_F(TimedRanks, MemoryIsComparedAndCanBeGated) {
  const std::string compare = "compare $RANKS $RANKS --b-env FAULT=hoard --threshold 200%";
  EXPECT_THAT(lockstep(compare + on_ranks(2) + "--max-memory-gain 32MiB"),
              AllOf(Exits(1), Says("slower: the peak memory of rank 1 on")));
  const nlohmann::json memory = row("memory/rank:1");
  EXPECT_NEAR(memory.at("new").get<double>() - memory.at("old").get<double>(), 64 << 20, 4 << 20);
  EXPECT_THAT(lockstep(compare + on_ranks(2)), AllOf(Exits(0), Says("peak memory of rank 1 on")));
}

TEST_F(Ranks, AnAdapterForEachIsBalancedAndOneForAllIsNot) {
  const std::string compare =
      "compare $RANKS $RANKS --a-env 'RAIL=mlx5_{local_rank}'" + with_two_adapters();
  EXPECT_THAT(lockstep(compare + "--b-env RAIL=mlx5_0"),
              AllOf(Exits(1), Says("slower: adapter mlx5_1 on"), Says("from 50.0% of the bytes")));
  EXPECT_THAT(lockstep(compare + "--b-env 'RAIL={local_rank:mlx5_1|mlx5_0}'"),
              AllOf(Exits(3), Says("mlx5_1"), Not(Says("has gone idle"))));
}

// Both live sides have the new system, so only the stored traffic can tell.
TEST_F(Ranks, ABaselineRemembersTheBalance) {
  const std::string flags = with_two_adapters();
  ASSERT_THAT(lockstep("record $RANKS --env 'RAIL=mlx5_{local_rank}'" + flags), Exits(0));
  EXPECT_THAT(lockstep("check $RANKS --gate-system --env RAIL=mlx5_0 --a-env RAIL=mlx5_0" + flags),
              AllOf(Exits(1), Says("adapter mlx5_1 has gone idle")));
  EXPECT_EQ(verdict("network/mlx5_1", "stored"), "slower");
}

TEST_F(Ranks, OfAnUnlinkedProgramEachReportAndTheSlowestCounts) {
  // Both take themselves for the first on their host, as two hosts with one rank each would.
  scratch_.write("launcher", "#!/bin/sh\n\"$@\" & COST=$SECOND_COST \"$@\" && wait $!");
  EXPECT_THAT(
      sh("chmod +x launcher; $LOCKSTEP compare $BIN/own-main-unlinked $BIN/own-main-unlinked "
         "--launcher ./launcher --a-env SECOND_COST=1 --b-env SECOND_COST=2 --no-explain "
         "--filter scripted --json out.json"),
      Exits(1));
  EXPECT_NEAR(ratio("scripted"), 2, 1e-6);
}

TEST_F(Ranks, OfAnUnlinkedProgramListTheirCasesWhateverBecomesOfTheirOutput) {
  // It tears their lines, as two ranks do by chance.
  scratch_.write("launcher", R"(#!/bin/sh
    { "$@" & "$@"; wait; } 2>&1 | fold -w 5)");
  const std::string list = "$LOCKSTEP list $BIN/own-main-unlinked";
  const Finished listed = sh("chmod +x launcher; " + list + " --launcher ./launcher");
  EXPECT_THAT(listed, AllOf(Exits(0), Says("scripted/manual_time")));
  EXPECT_EQ(listed.output, sh(list).output);
}

}  // namespace
}  // namespace lockstep::test
