// Runs the paired judge on seeded, simulated sides, giving it whatever job it asks for.

#include "stats/paired.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <print>
#include <random>

namespace lockstep::judge {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

struct Truth {
  double typical = 1;  ///< The new side's typical turn over the old side's.
  double total = 1;    ///< A further factor in its total time.
  double cliff = 1;    ///< Each side is this much slower at one placement, but not at the same one.
  double noise = 0.002;
  double long_run_noise = 0.003;
  double background = 0;
  double set_up = 0;
  double slow_launches = 0;  ///< Their share, on the old side at even placements, else on the new.
};

class SimulatedPair {
 public:
  SimulatedPair(const Truth& truth, std::mt19937_64& random) : truth_(truth), random_(random) {
    for (SideSeries& side : pair_.sides) side.status = Status::measured;
  }

  Finding judged(int tests = 20, int max_jobs = 100) {
    for (std::optional<NextJob> need = NextJob(); need && max_jobs-- > 0;) {
      run(need->kind);
      need = need_of(pair_, {0.02, tests});
    }
    return verdict_of(pair_, {0.02, tests});
  }

 private:
  double noisy(double sd) { return std::exp(sd * std::student_t_distribution(3.0)(random_)); }

  void run(JobKind kind) {
    SideSeries& before = pair_.sides[0];
    SideSeries& after = pair_.sides[1];
    if (kind == JobKind::long_run) {
      before.long_runs.push_back({1, 1, 0.7, 700});
      after.long_runs.push_back({truth_.typical,
                                 truth_.typical * truth_.total * noisy(truth_.long_run_noise), 0.7,
                                 700, truth_.long_run_noise});
      return;
    }
    const std::size_t placement =
        kind == JobKind::round ? before.rounds.size() % placements_a_cycle : 5;
    const auto rounds = kind == JobKind::round ? &SideSeries::rounds : &SideSeries::as_built;
    double old_cost = placement == 2 ? truth_.cliff : 1;
    double new_cost = truth_.typical * (placement == 5 ? truth_.cliff : 1) * noisy(truth_.noise);
    if (truth_.slow_launches > 0 && std::bernoulli_distribution(truth_.slow_launches)(random_)) {
      (placement % 2 == 0 ? old_cost : new_cost) *= 1.28;
    }
    (before.*rounds).push_back({old_cost, old_cost, {}});
    (after.*rounds).push_back({new_cost, new_cost, {}, truth_.set_up, truth_.background});
  }

  Truth truth_;
  std::mt19937_64& random_;
  CaseSeries pair_{"case", std::vector<SideSeries>(2), {placements_a_cycle, true, true, 0.1, 2}};
};

Finding judged(const Truth& truth, int max_jobs = 100) {
  std::mt19937_64 random(1);
  return SimulatedPair(truth, random).judged(20, max_jobs);
}

TEST(Paired, ACliffThatOnlyMovedIsSameAndIsRemarkedOn) {
  const Finding row = judged({.cliff = 1.88});
  EXPECT_EQ(row.verdict, Verdict::same);
  EXPECT_NEAR(row.as_built_ratio.value(), 1.88, 0.02);
  EXPECT_THAT(row.remarks, Contains(HasSubstr("; over placements ")));
  EXPECT_TRUE(judged({}).remarks.empty());
}

TEST(Paired, ACliffDoesNotHideThreePercent) {
  const Finding row = judged({.typical = 1.03, .cliff = 1.88});
  EXPECT_EQ(row.verdict, Verdict::slower);
  EXPECT_NEAR(row.ratio.value().estimate, 1.03, 0.003);
}

TEST(Paired, SameTakesALongRun) {
  EXPECT_EQ(judged({}, 9).verdict, Verdict::undecided);  // 8 rounds, and 1 as built.
  EXPECT_GT(judged({}, 9).seconds_to_settle, 2);
  EXPECT_EQ(judged({}, 10).verdict, Verdict::same);
  EXPECT_EQ(judged({}, 10).long_run.value().iterations, 700);
}

TEST(Paired, LongRunsGetTheTimeWhereTheyAloneKeepACaseAboveItsCeiling) {
  CaseSeries pair{"case", std::vector<SideSeries>(2), {placements_a_cycle, false, true, 0.1, 2}};
  for (SideSeries& side : pair.sides) side.status = Status::measured;
  for (int round = 0; round < 16; ++round) {
    pair.sides[0].rounds.push_back({1, 1, {}});
    pair.sides[1].rounds.push_back({round % 2 == 0 ? 1.03 : 0.97, 1, {}});
  }
  for (const double total : {1.1, 0.9, 1.1, 0.9}) {
    pair.sides[0].long_runs.push_back({1, 1, 0.7, 700});
    pair.sides[1].long_runs.push_back({1, total, 0.7, 700, 0.01});
  }
  const NextJob need = need_of(pair, {}).value();
  EXPECT_TRUE(need.is_unverified);
  EXPECT_EQ(need.kind, JobKind::long_run);
}

TEST(Paired, OneFreakLongRunDoesNotClearACase) {
  // Its bad luck on the old side could have hidden a rare step on the new.
  const Finding row = judged({.total = 0.75}, 10);
  EXPECT_EQ(row.long_run.value().launches, 1);
  EXPECT_EQ(row.verdict, Verdict::undecided);
  EXPECT_GT(row.at_most, 1.1);
}

TEST(Paired, ARecurringExcessDecidesInBothDirections) {
  const Finding rare = judged({.total = 1.1});
  EXPECT_EQ(rare.verdict, Verdict::slower);
  EXPECT_NEAR(rare.ratio.value().estimate, 1.1, 0.01);
  // Each step does a little of what a rare one did at once.
  EXPECT_EQ(judged({.typical = 1.1, .total = 0.8}).verdict, Verdict::faster);
}

TEST(Paired, BackgroundWorkIsChargedAndASetUpIsRemarkedOn) {
  EXPECT_NEAR(judged({.background = 1}).ratio.value().estimate, 2, 0.02);
  const Finding row = judged({.set_up = 0.5});
  EXPECT_EQ(row.verdict, Verdict::same);
  EXPECT_THAT(row.remarks, Contains(HasSubstr("set-up and first call")));
}

TEST(Paired, AnOpenCaseWhollyPastItsThresholdIsLikelySlower) {
  EXPECT_TRUE(is_likely_slower(judged({.typical = 1.65}, 5)));
  EXPECT_FALSE(is_likely_slower(judged({}, 5)));
}

TEST(Paired, TheIntervalOfALargeRatioAllowsForUnequalTurns) {
  const CostRatio ratio =
      judged({.typical = 4, .noise = 1e-4, .long_run_noise = 1e-4}).ratio.value();
  EXPECT_NEAR(ratio.low.value(), 3.86, 0.01);
  EXPECT_NEAR(ratio.high.value(), 4.14, 0.01);
}

int count_of(Verdict verdict, const Truth& truth, int cases, int suites) {
  std::mt19937_64 seeds(cases);
  int count = 0;
  for (int suite = 0; suite < suites; ++suite) {
    bool any = false;
    for (int i = 0; i < cases; ++i) {
      // A case's noise must not depend on how many jobs the earlier ones were given.
      std::mt19937_64 random(seeds());
      any = SimulatedPair(truth, random).judged(cases, 50).verdict == verdict || any;
    }
    count += any ? 1 : 0;
  }
  std::println("{:2} cases: {} in {} of {} suites", cases, to_string(verdict), count, suites);
  return count;
}

TEST(Promise, HoldsOverPlacementsAndLongRuns) {
  for (const Truth& truth : {Truth{.cliff = 1.88, .noise = 0.01, .long_run_noise = 0.02},
                             Truth{.cliff = 1.88, .noise = 0.2, .long_run_noise = 0.2}}) {
    EXPECT_LE(count_of(Verdict::slower, truth, 1, 1000), 10);
    EXPECT_LE(count_of(Verdict::slower, truth, 20, 300), 3);
  }
  // As when a commit moves an array: whether it then crosses a page differs from launch to launch.
  for (const double share : {0.25, 0.5}) {
    EXPECT_LE(count_of(Verdict::slower, {.slow_launches = share}, 20, 300), 3);
  }
  EXPECT_EQ(count_of(Verdict::same, {.total = 1.1, .long_run_noise = 0.005}, 1, 300), 0);
}

TEST(Paired, AnUndecidedCaseHasNoBoundUntilItHasHadALongRun) {
  const Finding by_rounds = judged({.total = 3}, 8);
  ASSERT_EQ(by_rounds.verdict, Verdict::undecided);
  EXPECT_LT(by_rounds.ratio.value().high.value(), 1.1);
  EXPECT_TRUE(is_unverified(by_rounds));
}

}  // namespace
}  // namespace lockstep::judge
