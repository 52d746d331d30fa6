#include "model/ranks.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "helpers/scratch.hpp"
#include "side/workers/launch.hpp"
#include "side/workers/rank_group.hpp"
#include "stats/ranks.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {
namespace {

using protocol::Reply;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Tree, StaysNarrowAndShallowAtTenThousandRanks) {
  Hosts hosts;
  for (int rank = 0; rank < 10000; ++rank) hosts.push_back("node" + std::to_string(rank % 100));
  const std::vector<TreePlace> places = plan_tree(hosts);
  std::map<int, int> children;
  int deepest = 0;
  int between_hosts = 0;
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    const int parent = places[rank].parent;
    ++children[parent];
    if (parent == TreePlace::harness || hosts[parent] != hosts[rank]) ++between_hosts;
    int depth = 1;
    for (int above = parent; above != TreePlace::harness && depth < 100; ++depth) {
      above = places[above].parent;
    }
    deepest = std::max(deepest, depth);
  }
  EXPECT_EQ(children[TreePlace::harness], fan_out);
  for (int rank = 0; rank < 10000; ++rank) {
    ASSERT_EQ(places[rank].children, children[rank]);
    ASSERT_LE(children[rank], fan_out);
  }
  EXPECT_EQ(deepest, 7);
  EXPECT_LT(between_hosts, 1000);
}

Reply sampled_by(int rank, double seconds) {
  Reply reply{Reply::Kind::sampled, "", rank};
  reply.turn["step"] = {10, seconds, {{"pack", seconds / 2}}};
  return reply;
}

TEST(Merge, KeepsTheSlowestTimeAndTheMeanPhaseInAnyOrder) {
  std::array order = {0, 1, 2};
  const std::array seconds = {1.0, 6.0, 2.0};
  do {
    Reply total = sampled_by(order[0], seconds.at(order[0]));
    for (const int rank : {order[1], order[2]}) merge(total, sampled_by(rank, seconds.at(rank)));
    EXPECT_EQ(total.rank, 0);
    EXPECT_EQ(total.ranks, 3);
    EXPECT_EQ(total.turn["step"].seconds, 6);
    EXPECT_DOUBLE_EQ(total.turn["step"].phases["pack"], 1.5);
  } while (std::ranges::next_permutation(order).found);
}

TEST(Merge, NoticesRanksThatDisagree) {
  Reply total{Reply::Kind::ready};
  merge(total, {Reply::Kind::skipped, "no window", 1});
  EXPECT_EQ(total.kind, Reply::Kind::divided);
  EXPECT_EQ(total.reason, "no window");
}

TEST(Ranks, AreNamedWithTheirHosts) {
  const Hosts hosts = {"a", "a", "a", "b", "b", "c"};
  EXPECT_EQ(name_ranks({1}, hosts), "rank 1 on a");
  EXPECT_EQ(name_ranks({0, 1, 2}, hosts), "all 3 ranks on a");
  EXPECT_EQ(name_ranks({3, 4}, hosts), "both ranks on b");
  EXPECT_EQ(name_ranks({0, 1, 2, 3, 4, 5}, hosts), "ranks 0, 1, 2, 3 and 2 more on 3 hosts");
}

TEST(RollCall, PutsTheLikeliestCulpritFirst) {
  const Reply waiting{Reply::Kind::busy, "MPI_Barrier"};
  EXPECT_EQ(describe_rank_status({{Reply::Kind::idle}, waiting, waiting, {Reply::Kind::busy}, {}},
                                 {"a", "a", "a", "b", "b"}),
            "rank 4 on b is silent, so stopped or cut off; rank 3 on b is busy outside MPI; "
            "ranks 1, 2 on a are in MPI_Barrier; rank 0 on a is waiting for the harness");
}

SideSeries with_rank_times(const std::vector<std::vector<double>>& rounds) {
  SideSeries series;
  for (const std::vector<double>& seconds : rounds) series.by_rank.push_back({seconds, {}});
  return series;
}

TEST(Spread, AStragglerLagsInEveryRound) {
  const Spread spread =
      stats::spread_of(with_rank_times({{1, 2, 9, 2, 9}, {1, 2, 4, 2, 2}, {1, 2, 5, 2, 9}}))
          .value();
  EXPECT_EQ(spread.fastest, 1);
  EXPECT_EQ(spread.median, 2);
  EXPECT_EQ(spread.slowest_rank, 4);
  EXPECT_THAT(spread.stragglers, ElementsAre(2));
  EXPECT_THAT(stats::spread_of(with_rank_times({{1, 9}, {1, 9}})).value().stragglers, IsEmpty());
}

TEST(Spread, BystandersAndUnequalPartsMakeNoStraggler) {
  SideSeries pair = with_rank_times(std::vector(3, std::vector<double>{4, 0, 0, 0, 4}));
  EXPECT_THAT(stats::spread_of(pair).value().stragglers, IsEmpty());
  EXPECT_FALSE(stats::spread_of(with_rank_times({{4, 0}})));
  pair = with_rank_times(std::vector(3, std::vector<double>{1, 4}));
  pair.workload.attributes["ranks"] = "unequal";
  EXPECT_THAT(stats::spread_of(pair).value().stragglers, IsEmpty());
}

TEST(Memory, IsJudgedRankByRankAndOnlyWithALimit) {
  const stats::Peaks before(3, {900, 100});
  const stats::Peaks after(3, {900, 150});
  const MemoryChange memory = stats::judge_memory(before, after, MemoryLimit{0.1});
  EXPECT_EQ(memory.finding.value().verdict, Verdict::slower);
  EXPECT_EQ(memory.rank, 1);
  EXPECT_EQ(memory.new_peak, 150);
  EXPECT_EQ(stats::judge_memory(before, after, MemoryLimit{0, 50}).finding.value().verdict,
            Verdict::same);
  EXPECT_FALSE(stats::judge_memory(before, after, {}).finding);
}

TEST(Memory, IsSlowerOnlyIfEveryRoundSaysSo) {
  const auto judged = [](const stats::Peaks& after) {
    return stats::judge_memory({{100}, {100}, {100}}, after, MemoryLimit{0.1})
        .finding.value()
        .verdict;
  };
  EXPECT_EQ(judged({{200}, {100}, {100}}), Verdict::same);
  EXPECT_EQ(judged({{200}, {100}, {200}}), Verdict::undecided);
  EXPECT_EQ(judged({}), Verdict::undecided) << "a limit that cannot be checked is no pass";
}

TEST(LocalRank, TheShellGivesEachRankWhatTheHarnessExpects) {
  const test::Scratch scratch;
  const std::string value = "it's $HOME {local_rank}/{local_rank:mlx5_0:1|a b|*}";
  EXPECT_EQ(value_for_local_rank(value, 4), "it's $HOME 4/a b");
  for (const char* variable : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    for (int rank = 0; rank < 4; ++rank) {
      EXPECT_EQ(
          scratch
              .sh("SLURM_LOCALID=9; " + (variable + ("=" + std::to_string(rank))) + "; " +
                  local_rank_assignment() + "; " + export_line("RAIL", value) + "; printenv RAIL")
              .output,
          value_for_local_rank(value, rank) + "\n");
    }
  }
}

TEST(LocalRank, AMalformedPlaceholderIsRefused) {
  for (const char* value : {"{local_rank", "{local_rank:}", "{local_ranks}", "{local_rank:a||b}"}) {
    EXPECT_THROW(value_for_local_rank(value, 0), Error) << value;
  }
}

}  // namespace
}  // namespace lockstep
