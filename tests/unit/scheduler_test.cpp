#include "measure/scheduler.hpp"

#include <gmock/gmock.h>

#include "measure/case_order.hpp"
#include "side/workers/start_up.hpp"

namespace lockstep {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Plays launches out, each job taking just what it claimed, and gives the time at the end.
double play_out(Scheduler& scheduler, std::vector<CaseRequest>& requests, double until) {
  double elapsed = 0;
  while (elapsed < until) {
    const std::vector<std::size_t> launch = scheduler.next_launch(requests, elapsed, 0.01).requests;
    if (launch.empty()) break;
    for (const std::size_t i : launch) {
      elapsed += requests[i].next;
      requests[i].spent += requests[i].next;
      requests[i].has_round = true;
    }
  }
  return elapsed;
}

TEST(Scheduler, ASeedFixesTheOrder) {
  const std::vector<CaseRequest> requests(50, {1, 0, 0.02});
  const auto first_launch = [&](std::uint64_t seed) {
    return Scheduler({}, seed).next_launch(requests, 0, 0).requests;
  };
  EXPECT_EQ(first_launch(1), first_launch(1));
  EXPECT_NE(first_launch(1), first_launch(2));
}

TEST(Scheduler, SharesTimeAndNotRounds) {
  std::vector<CaseRequest> requests = {{1, 0, 0.01}, {1, 0, 0.1}, {1, 0, 2}};
  Scheduler scheduler({60}, 1);
  EXPECT_NEAR(play_out(scheduler, requests, 1000), 60, 2);
  for (const CaseRequest& request : requests) EXPECT_NEAR(request.spent, 20, 2.5);
}

TEST(Scheduler, ADearCaseWaitsForTheCheapOnes) {
  std::vector<CaseRequest> requests(6, {1, 0, 0.1});
  requests.push_back({1, 3, 12});
  Scheduler scheduler({60}, 1);
  play_out(scheduler, requests, 15);
  EXPECT_FALSE(requests.back().has_round);
  play_out(scheduler, requests, 1000);
  EXPECT_TRUE(requests.back().has_round);
}

TEST(Scheduler, AGlaringSuspectGoesBeforeThousandsThatHaveHadNothing) {
  std::vector<CaseRequest> requests(2000, {1, 0, 0.02});
  requests[1333] = {2, 0.16, 0.02, 0.67, true};
  EXPECT_THAT(Scheduler({}, 1).next_launch(requests, 10, 0.01).requests, ElementsAre(1333));
}

TEST(Scheduler, TheSlowerASuspectLooksTheSoonerItsLaunchEnds) {
  std::vector<CaseRequest> requests(2000, {1, 0, 0.02});
  for (const auto& [excess, cases] :
       {std::pair(0.01, 300), std::pair(0.25, 100), std::pair(2.0, 25)}) {
    requests[1333] = {1, 0.02, 0.02, excess, true};
    const std::vector<std::size_t> launch =
        Scheduler({}, 1).next_launch(requests, 10, 0.5).requests;
    EXPECT_EQ(launch.front(), 1333);
    EXPECT_NEAR(static_cast<double>(launch.size()), cases, 1) << excess;
  }
}

TEST(Scheduler, ASuspectDoesNotStarveTheRest) {
  std::vector<CaseRequest> requests(20, {1, 0, 0.02});
  requests[0].excess_over_threshold = 0.67;
  Scheduler scheduler({60}, 1);
  play_out(scheduler, requests, 60);
  EXPECT_GT(requests[0].spent, 10 * requests[1].spent);
  EXPECT_LT(requests[0].spent, 30);
}

TEST(Scheduler, ACaseThatWouldFailTheGateGetsMoreTime) {
  std::vector<CaseRequest> requests(4, {1, 0, 0.1});
  requests[0].is_unverified = true;
  Scheduler scheduler({60}, 1);
  play_out(scheduler, requests, 60);
  EXPECT_NEAR(requests[0].spent, 30, 1);
}

TEST(Scheduler, ASuspectBelowItsCeilingStillGoesBeforeTheUnverified) {
  std::vector<CaseRequest> requests(4, {1, 0, 0.1});
  for (CaseRequest& request : requests) request.is_unverified = true;
  requests[0] = {1, 0, 0.1, 0.01};
  Scheduler scheduler({60}, 1);
  play_out(scheduler, requests, 60);
  EXPECT_NEAR(requests[0].spent, 2 * requests[1].spent, 1);
}

TEST(Scheduler, OnlySuspectsGetOvertime) {
  const std::vector<CaseRequest> requests = {{1, 5, 0.1, 0, true}, {1, 5, 0.1, 0.01, true}};
  Scheduler scheduler({10, overtime_for(10)}, 1);
  EXPECT_TRUE(scheduler.admits(requests[0], 9));
  EXPECT_FALSE(scheduler.admits(requests[0], 11));
  EXPECT_THAT(scheduler.next_launch(requests, 11, 0).requests, ElementsAre(1));
  EXPECT_THAT(scheduler.next_launch(requests, 21, 0).requests, IsEmpty());
}

TEST(SecondBudget, IsWholeOnlyForAGateThatCouldStillPass) {
  Comparison comparison;
  comparison.budget = 1000;
  Finding& row = comparison.cases.emplace_back();
  row.verdict = Verdict::undecided;
  row.ceiling = 0.1;
  row.at_most = 1.05;
  EXPECT_EQ(second_budget(comparison).seconds, 1000);
  row.at_most = 1.2;
  EXPECT_EQ(second_budget(comparison).seconds, 250);
  row.verdict = Verdict::slower;
  EXPECT_EQ(second_budget(comparison).seconds, 250);
  row.gates = false;
  EXPECT_EQ(second_budget(comparison).seconds, 1000);
}

TEST(Scheduler, StartsNoJobThatWouldEndFarPastTheBudget) {
  const std::vector<CaseRequest> requests = {{1, 12, 12, 0, true}};
  EXPECT_THAT(Scheduler({60}, 1).next_launch(requests, 50, 0).requests, ElementsAre(0));
  EXPECT_THAT(Scheduler({60}, 1).next_launch(requests, 58, 0).requests, IsEmpty());
}

TEST(Scheduler, AFirstRoundIsOwedUnlessTheBudgetIsStrict) {
  std::vector<CaseRequest> requests = {{1, 0, 0.1}};
  Scheduler strict({1, 0, false}, 1);
  EXPECT_THAT(Scheduler({1}, 1).next_launch(requests, 2, 0).requests, ElementsAre(0));
  EXPECT_THAT(strict.next_launch(requests, 2, 0).requests, IsEmpty());
  requests[0].cannot_wait = true;
  EXPECT_THAT(strict.next_launch(requests, 2, 0).requests, ElementsAre(0));
}

TEST(Scheduler, ADearLaunchHoldsMoreCasesButOnlyOfOneKind) {
  std::vector<CaseRequest> requests(100, {1, 0, 0.125});
  EXPECT_EQ(Scheduler({}, 1).next_launch(requests, 0, 0).requests.size(), 2U);
  EXPECT_EQ(Scheduler({}, 1).next_launch(requests, 0, 0.5).requests.size(), 48U);
  for (std::size_t i = 0; i < requests.size(); ++i) requests[i].kinds = 1U << (i % 10);
  EXPECT_EQ(Scheduler({}, 1).next_launch(requests, 0, 1).requests.size(), 10U);
}

TEST(Scheduler, ChoosesTheKindOfLaunchThatMostCanShare) {
  const std::vector<CaseRequest> requests = {{0b111, 0, 0.01}, {0b010, 0, 0.02}, {0b110, 0, 0.03}};
  const LaunchPlan plan = Scheduler({}, 1).next_launch(requests, 0, 0);
  EXPECT_EQ(plan.kind, 1U);
  EXPECT_THAT(plan.requests, ElementsAre(0, 1, 2));
}

TEST(Scheduler, KeepsGroupsApart) {
  std::vector<CaseRequest> requests = {{1, 0, 0.01}, {1, 0, 0.02}, {1, 0, 0.03}};
  requests[1].group.alternates = true;
  EXPECT_THAT(Scheduler({}, 1).next_launch(requests, 0, 0).requests, ElementsAre(0, 2));
}

TEST(Timeouts, IsShortWithASideThatHasHungAndEndsAfterThreeInARow) {
  Timeouts patience(Seconds(60));
  patience.answered(0, Seconds(0.5));
  EXPECT_FALSE(patience.hung(1));
  EXPECT_EQ(patience.with(0), Seconds(60));
  EXPECT_EQ(patience.with(1), Seconds(5));
  EXPECT_FALSE(patience.hung(1));
  patience.answered(1, Seconds(0.1));
  EXPECT_FALSE(patience.hung(1));
  EXPECT_FALSE(patience.hung(1));
  EXPECT_TRUE(patience.hung(1));
}

TEST(Scheduler, AnUnverifiedCaseGetsTheOvertime) {
  const Scheduler scheduler({10, 10}, 1);
  CaseRequest request{1, 0, 0.1, 0, true};
  EXPECT_FALSE(scheduler.admits(request, 15));
  request.is_unverified = true;
  EXPECT_TRUE(scheduler.admits(request, 15));
  EXPECT_FALSE(scheduler.admits(request, 20));
}

}  // namespace
}  // namespace lockstep
