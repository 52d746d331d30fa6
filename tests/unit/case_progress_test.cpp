// Plays a case's launches out, with costs that depend on each side's placement.

#include "measure/case_progress.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "side/workers/turns.hpp"
#include "stats/round_cost.hpp"

namespace lockstep {
namespace {

using ::testing::SizeIs;

/// What a side's turn costs at its own placement.
using CostAt = std::function<double(std::size_t side, std::size_t placement, int turn)>;

class Ledger : public ::testing::Test {
 protected:
  void play_rounds(int count, const CostAt& cost_at) {
    for (int round = 0; round < count; ++round) {
      const LaunchKinds kinds = ledger_.request(1).kinds;
      std::size_t kind = layouts_a_set - 1;
      while (!kinds[kind]) --kind;

      for (auto& [side, result] : ledger_.begin_job(false).results) {
        result.status = Status::measured;
        for (int turn = 0; turn < 5; ++turn) {
          result.turns.first.push_back(
              {{"step", {1, cost_at(side, kind % placements_a_cycle, turn), {}}}});
        }
      }
      ledger_.end_job(kind, 0);
    }
  }

  std::vector<double> log_ratios() const {
    const CaseSeries series = ledger_.final_series();
    return stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds);
  }

  JobKind job_ = JobKind::round;
  bool is_unverified_ = false;
  std::size_t enough_ = 1000;
  StopRule stop_{[this](const CaseSeries& pair) {
                   return rounds_of(pair) < enough_
                              ? std::optional(NextJob{job_, 0, is_unverified_})
                              : std::nullopt;
                 },
                 {}};
  CaseProgress ledger_{
      {"case", std::vector<SideSeries>(2), {placements_a_cycle, true}}, {0, 1}, 1, false, stop_};
};

TEST_F(Ledger, PutsItsRoundsInTheOrderOfTheirPlacements) {
  play_rounds(32, [](std::size_t side, std::size_t placement, int) {
    return side == 1 && placement == 4 ? 1.9 : 1;
  });
  ASSERT_THAT(log_ratios(), SizeIs(32));
  EXPECT_NEAR(log_ratios()[4], std::log(1.9), 1e-9);
}

TEST_F(Ledger, RunsLongWhereNeitherSideFlipsBetweenSpeeds) {
  const auto flips = [](std::size_t side, std::size_t placement, int turn) {
    return turn == 2 && (side == 0 ? placement < 3 : placement > 4) ? 2.0 : 1.0;
  };
  play_rounds(7, flips);
  job_ = JobKind::long_run;
  play_rounds(1, flips);
  EXPECT_EQ(ledger_.request(1).kinds, LaunchKinds(0b11000));
}

TEST_F(Ledger, RunsLongWhereNeitherSideAloneHasBadLuck) {
  const auto cliffs = [](std::size_t side, std::size_t placement, int) {
    return (side == 0 ? 1.0 : 1.5) * (placement == 1 + side ? 1.3 : 1);
  };
  play_rounds(7, cliffs);
  job_ = JobKind::long_run;
  play_rounds(1, cliffs);
  EXPECT_EQ(ledger_.request(1).kinds, LaunchKinds(0b11111001));
}

TEST_F(Ledger, GoesThroughAWholeSetOfLayoutsBeforeItRepeatsOne) {
  for (const unsigned first : {0U, 8U, 16U, 24U, 0U}) {
    EXPECT_EQ(ledger_.request(1).kinds, LaunchKinds(0xff) << first);
    play_rounds(placements_a_cycle, [](std::size_t, std::size_t, int) { return 1; });
  }
}

TEST_F(Ledger, KeepsItsClaimToOvertimeUntilTheRoundsThatClearItCount) {
  const auto steady = [](std::size_t, std::size_t, int) { return 1; };
  is_unverified_ = true;
  play_rounds(16, steady);
  is_unverified_ = false;
  play_rounds(7, steady);
  EXPECT_THAT(log_ratios(), SizeIs(16));
  EXPECT_TRUE(ledger_.request(1).is_unverified);
  play_rounds(1, steady);
  EXPECT_FALSE(ledger_.request(1).is_unverified);
}

TEST_F(Ledger, NeverStopsOnRoundsThatItsVerdictWouldLeaveOut) {
  enough_ = 11;
  while (ledger_.is_open()) play_rounds(1, [](std::size_t, std::size_t, int) { return 1; });
  EXPECT_THAT(log_ratios(), SizeIs(16));
}

TEST(Delays, AreTakenOffAHostsTurnButNotOffAGpus) {
  protocol::Reply reply;
  reply.turn["step"] = {1, 0.004, {}, 0.003};
  ActiveSides active;
  active.subtracts_run_queue_delay = true;
  EXPECT_NEAR(total_of(turn_in(reply, active)).seconds, 0.001, 1e-9);
  active.on_gpu = true;
  EXPECT_EQ(total_of(turn_in(reply, active)).seconds, 0.004);
}

}  // namespace
}  // namespace lockstep
