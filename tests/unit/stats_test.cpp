#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "stats/drift.hpp"
#include "stats/ranking.hpp"
#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"

namespace lockstep::stats {
namespace {

const std::vector<double> sample = {0.031, 0.012, -0.004, 0.027, 0.19,  0.022, 0.018,
                                    -0.08, 0.035, 0.009,  0.026, 0.041, 0.015, 0.02};

// SciPy 1.10.1: trim_mean(x[:n], 0.2), and for the statistic and p-value
// ttest_ind(x[:n], zeros(5), trim=0.2, equal_var=False, alternative="greater").
TEST(TrimmedMean, MatchesSciPy) {
  struct Known {
    int n;
    double mean, statistic, p;
  };
  for (const Known& scipy :
       {Known{5, 0.023333333333333334, 2.9121200284126876, 0.05023106680314142},
        Known{7, 0.022, 4.901874008410073, 0.004016584486431372},
        Known{10, 0.01983333333333333, 3.7328477072273993, 0.006765556923661338},
        Known{14, 0.0215, 5.650043592815237, 0.00015679184779344093}}) {
    const Estimate estimate = trimmed_mean({sample.begin(), sample.begin() + scipy.n});
    EXPECT_NEAR(estimate.center, scipy.mean, 1e-15);
    EXPECT_NEAR(estimate.center / estimate.standard_error, scipy.statistic, 1e-12);
    EXPECT_NEAR(estimate.margin(scipy.p), scipy.mean, 1e-12);
  }
}

// SciPy 1.10.1: t.isf(tail, df).
TEST(Margin, MatchesSciPy) {
  EXPECT_NEAR((Estimate{0, 1, 2}.margin(0.025 / 12)), 15.443479007040594, 1e-7);
  EXPECT_NEAR((Estimate{0, 1, 9}.margin(0.01 / 12 / 500)), 10.085485923899649, 1e-7);
  EXPECT_NEAR((Estimate{0, 1, 135}.margin(0.025)), 1.9776922772228045, 1e-7);
}

// SciPy 1.10.1: exp(t.interval(0.95, 3, log(1.2) - y.mean(), y.std(ddof=1) * sqrt(1.25))).
TEST(Drift, IsAPredictionIntervalFromThreeRunsOn) {
  const Judgement learnt = judge(change_since({1.00, 1.04, 0.97, 1.02}, 1.2), {}, 1);
  EXPECT_NEAR(*learnt.ratio.low, 1.071808437230106, 1e-7);
  EXPECT_NEAR(*learnt.ratio.high, 1.3244717451518624, 1e-7);
  const Judgement assumed = judge(change_since({1}, 1.2), {}, 1);
  EXPECT_NEAR(std::log(*assumed.ratio.high / 1.2), 1.96 * 0.12 * std::sqrt(2), 1e-4);
}

std::vector<double> around(double center, double spread, int count) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = center + spread * (i % 5 - 2);
  return values;
}

TEST(Sequential, DecidesOnlyAtLooks) {
  EXPECT_EQ(judge(around(1, 0, 4), {}).verdict, Verdict::undecided);
  EXPECT_TRUE(is_settled(around(1, 0, 5), {}));
  EXPECT_FALSE(is_settled(around(1, 0, 6), {}));
  EXPECT_TRUE(is_settled(around(0.02, 1, 226), {}));
}

TEST(StratifiedMean, IgnoresWhatTellsStrataApartAndKeepsItsLevel) {
  std::mt19937_64 random(1);
  for (const int count : {16, 24, 32, 40}) {
    for (const double degrees : {2.0, 100.0}) {
      int held = 0;
      for (int run = 0; run < 2000; ++run) {
        std::vector<double> values(count);
        for (int i = 0; i < count; ++i) {
          values[i] = (i % 2 == 0 ? 100 : -100) + std::student_t_distribution(degrees)(random);
        }
        const Estimate mean = stratified_mean(values, 8);
        ASSERT_LT(mean.standard_error, 100);
        held += std::abs(mean.center) < mean.margin(0.025) ? 1 : 0;
      }
      EXPECT_GE(held, 0.935 * 2000) << count << " values, tails of " << degrees;
    }
  }
}

TEST(Sequential, MoreRoundsInHalfTheLayoutsDoNotMakeTheirLuckASlowdown) {
  // Three of the new side's layouts have a slow line. The old side's lie in the other half.
  std::vector<double> ratios(160);
  for (std::size_t i = 0; i < ratios.size(); ++i)
    ratios[i] = (i % 16 < 8 ? 0.02 : 0) + (i % 16 < 3 ? 0.15 : 0) + (i % 3 == 0 ? 1e-3 : 0);
  TestPlan plan{0.02, 1, placements_a_cycle};
  EXPECT_EQ(judge(ratios, plan).verdict, Verdict::slower);
  plan.layouts = {16, 16};
  EXPECT_EQ(judge(ratios, plan).verdict, Verdict::undecided);
  EXPECT_LT(judge(ratios, plan).ratio.low, 1.02);

  // A slowdown in all of them is found, and so is none, however much the placement matters.
  for (std::size_t i = 0; i < ratios.size(); ++i)
    ratios[i] = (i % 2 == 0 ? 0.3 : -0.3) + (i % 3 == 0 ? 1e-3 : 0);
  EXPECT_EQ(judge(ratios, plan).verdict, Verdict::same);
  for (double& ratio : ratios) ratio += 0.03;
  EXPECT_EQ(judge(ratios, plan).verdict, Verdict::slower);
}

TEST(Sequential, TheLooksSpendTheErrorRateOnce) {
  for (const Looks each : {looks(1), looks(placements_a_cycle), looks_at_long_runs()}) {
    double spent = 0;
    for (const int look : each) spent += share_of_look(look, each);
    EXPECT_NEAR(spent, 1, 1e-12);
  }
  EXPECT_NEAR(share_of_rounds + share_of_long_runs + share_of_second_measurement, 1, 1e-12);
}

TEST(Sequential, ASureChangeUnderTheThresholdIsSame) {
  EXPECT_EQ(judge(around(0.015, 1e-5, 5), {}).verdict, Verdict::same);
  EXPECT_EQ(judge(around(0.025, 1e-5, 5), {}).verdict, Verdict::slower);
  EXPECT_EQ(judge(around(-0.025, 1e-5, 5), {}).verdict, Verdict::faster);
}

TEST(Sequential, FollowsUpALikelyGainWithoutLosingSame) {
  std::vector<double> ratios = around(-0.05, 0.002, 5);
  EXPECT_EQ(judge(ratios, {0.02, 100}).verdict, Verdict::same);
  EXPECT_FALSE(is_settled(ratios, {0.02, 100}));
  ratios.insert(ratios.end(), {0.3, 0.3});
  EXPECT_EQ(judge(ratios, {0.02, 100}).verdict, Verdict::same);
}

TEST(Sequential, ForecastsTheRoundsThatSettleIt) {
  const int more = rounds_to_settle(around(0, 0.02, 10), {}).value();
  EXPECT_EQ(judge(around(0, 0.02, 10), {}).verdict, Verdict::undecided);
  EXPECT_EQ(judge(around(0, 0.02, 10 + more), {}).verdict, Verdict::same);
  EXPECT_FALSE(rounds_to_settle(around(0, 1, 10), {}));
}

/// 20 steps of 1 ms; each `period`-th is a rebuild.
Turns replay(double rebuild_seconds, int period = 20) {
  Turns turns;
  for (int step = 1; step <= 20; ++step) {
    const bool rebuild = step % period == 0;
    const double seconds = rebuild ? rebuild_seconds : 1e-3;
    turns.push_back({{rebuild ? "rebuild" : "plain", {1, seconds, {{"work", seconds}}}}});
  }
  return turns;
}

TEST(RoundCost, WeighsARareCostlyStepByItsShare) {
  EXPECT_NEAR(round_cost(replay(2e-3), replay(2e-3)).typical, 21e-3 / 20, 1e-15);
  const Cost slower = round_cost(replay(2e-3), replay(4.1e-3));
  EXPECT_NEAR(slower.typical, 1.1 * 21e-3 / 20, 1e-15);
  EXPECT_NEAR(slower.phases.at("work"), slower.typical, 1e-15);
}

TEST(RoundCost, SeesRebuildsThatBecomeMoreFrequent) {
  EXPECT_NEAR(round_cost(replay(2e-3), replay(2e-3, 2)).typical, 30e-3 / 20, 1e-15);
}

TEST(RoundCost, PassesOverAnInterruptedTurn) {
  Turns interrupted = replay(2e-3);
  interrupted[3]["plain"].seconds += 0.2;
  const Cost cost = round_cost(replay(2e-3), interrupted);
  EXPECT_NEAR(cost.typical, 21e-3 / 20, 1e-15);
  EXPECT_NEAR(cost.mean, 221e-3 / 20, 1e-15);
}

TEST(OverallCost, DoesNotBlendRoundsThatDidOtherWorkForLackOfEarlierCases) {
  const auto overall = [](int in_order, double alone) {
    std::vector<Cost> rounds(8);
    for (int i = 0; i < 8; ++i) {
      rounds[i].is_in_order = i < in_order;
      rounds[i].typical = rounds[i].mean = i < in_order ? 1e-3 : alone;
    }
    return overall_cost(rounds, 8).typical;
  };
  EXPECT_NEAR(overall(7, 1e-4), 1e-3, 1e-12);
  EXPECT_NEAR(overall(4, 1e-4), 1e-3, 1e-12);
  EXPECT_NEAR(overall(1, 1e-4), 1e-4, 1e-12);
  EXPECT_NEAR(overall(4, 1.21e-3), 1.1e-3, 1e-12);  // Like times all count.
}

TEST(LongRun, IsNotInDoubtForATurnThatEndedAfterOneInterruptedStep) {
  const LongRunTurns steady{
      Turns(200, {{"step", {500, 5e-4, {}}}}), {{{"step", {700000, 0.7, {}}}}}, true};
  LongRunTurns interrupted = steady;
  interrupted.first[7] = {{"step", {1, 4e-4, {}}}};
  EXPECT_LT(long_run_of(steady, interrupted).error, 0.005);
  EXPECT_LT(long_run_of(interrupted, steady).error, 0.005);
}

TEST(Ranking, KeepsEqualRivalsTiedAndFindsTheOneBehind) {
  std::mt19937_64 random(1);
  std::lognormal_distribution noise(0.0, 0.03);
  int split_equals = 0;
  int missed = 0;
  for (int run = 0; run < 400; ++run) {
    std::vector<std::vector<Cost>> rivals(18, std::vector<Cost>(14));
    for (std::vector<Cost>& rounds : rivals) {
      for (Cost& round : rounds)
        round.typical = noise(random) * (&rounds == rivals.data() ? 1.2 : 1);
    }
    const std::vector<RankedCase> ranked = rank(rivals, 0.02);
    missed += ranked.back().row != 0 || ranked.back().tied_for_best ? 1 : 0;
    split_equals += std::ranges::count(ranked, true, &RankedCase::tied_for_best) < 17 ? 1 : 0;
  }
  EXPECT_LE(split_equals, 20);
  EXPECT_LE(missed, 4);
}

}  // namespace
}  // namespace lockstep::stats
