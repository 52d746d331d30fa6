// Drives the engine with a script in place of processes, and a clock that only the script moves.
#include "measure/engine.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "measure/budget.hpp"
#include "measure/measure.hpp"

#include "stats/paired.hpp"

namespace lockstep {
namespace {

using ::testing::HasSubstr;

/// One side's part in one job.
struct Call {
  std::size_t side;
  std::string name;
  Placement placement;
  std::size_t sides_in_launch;
  int launch;
  bool seeks_hot_loop;
};

class ScriptedDriver : public Driver {
 public:
  using Script = std::function<void(const Call&, SideResult&)>;

  ScriptedDriver(const Abilities& abilities, Script script)
      : Driver(abilities, 0), script_(std::move(script)) {}

  void run(std::vector<std::size_t> sides, const Placement& placement,
           const std::vector<CaseJob*>& jobs, const Proceed& proceed) override {
    ++launches;
    for (CaseJob* job : jobs) {
      if (!proceed(*job)) continue;
      job->seconds = job_seconds;
      now += job->seconds;
      log += job->name + std::to_string(placement.data_offset) + " ";
      for (const std::size_t side : sides) {
        if (!job->results.contains(side)) continue;
        SideResult& result = job->results[side];
        result.status = Status::measured;
        result.turns.first = {{{"step", {1, 1, {}}}}};
        script_({side, job->name, placement, sides.size(), launches,
                 job->worth_of_hot_loop > Seconds(0)},
                result);
        if (result.status == Status::failed) return;
      }
    }
  }

  std::vector<Status> run_whole(std::size_t /*side*/,
                                const std::vector<std::string>& /*names*/) override {
    return {};
  }

  void touch_cases(std::size_t /*side*/, const std::vector<std::string>& /*names*/,
                   Clock::time_point /*deadline*/) override {}

  double job_seconds = 0.1;
  double now = 0;
  int launches = 0;
  std::string log;

 private:
  Script script_;
};

void crash(SideResult& result) {
  result.status = Status::failed;
  result.reason = "it crashed";
}

class Engine : public ::testing::Test {
 protected:
  void measure(ScriptedDriver::Script script, double budget = 60, std::uint64_t seed = 1) {
    driver_.emplace(abilities_, std::move(script));
    const StopRule stop{[](const CaseSeries& pair) {
                          return judge::need_of(pair, {0.02, 2});
                        },
                        {budget, 0, a_round_for_each_}};
    measurement_ = run_engine(
        plan_, stop, *driver_, [&] { return driver_.value().now; }, seed);
  }

  Finding finding(std::size_t number) const {
    return judge::verdict_of(measurement_.cases.at(number), {0.02, 2});
  }

  Workplan plan_{2, {{"a", {0, 1}}, {"b", {0, 1}}}};
  Driver::Abilities abilities_{true, true};
  bool a_round_for_each_ = true;

  std::optional<ScriptedDriver> driver_;
  Measurement measurement_;
};

TEST_F(Engine, DecidesEachCaseOverAllPlacements) {
  std::set<std::size_t> layouts;
  measure([&](const Call& call, SideResult& result) {
    if (call.placement.layout) layouts.insert(*call.placement.layout);
    if (call.side == 1 && call.name == "b") result.turns.first[0]["step"].seconds = 1.5;
  });
  EXPECT_EQ(finding(0).verdict, Verdict::same);
  EXPECT_EQ(finding(1).verdict, Verdict::slower);
  EXPECT_EQ(layouts.size(), placements_a_cycle);
  EXPECT_DOUBLE_EQ(measurement_.seconds, driver_.value().now);
}

TEST_F(Engine, TheBudgetGrowsForCasesThatProveCostly) {
  const auto measure_with = [&](const Method& method) {
    Side side;
    side.min_time = 0.5;
    ComparisonBudget budget({side, side}, plan_.cases.size(), method);
    driver_.emplace(abilities_, [](const Call&, SideResult&) {}).job_seconds = 10;
    const StopRule stop{[](const CaseSeries& pair) {
                          return judge::need_of(pair, {0.02, 2});
                        },
                        {budget.budget().seconds},
                        [&](double need) { return budget.revise(need); }};
    measurement_ = run_engine(
        plan_, stop, *driver_, [&] { return driver_.value().now; }, 1);
    return budget.budget().seconds;
  };
  Method method;
  EXPECT_EQ(measure_with(method), 2.5 * 2 * placements_a_cycle * 10);
  EXPECT_EQ(finding(0).verdict, Verdict::same);
  EXPECT_EQ(finding(1).verdict, Verdict::same);

  method.budget_may_grow = false;
  EXPECT_EQ(measure_with(method), 60);
  EXPECT_EQ(finding(1).verdict, Verdict::undecided);
}

TEST_F(Engine, ALoopThatOnlyMovedIsSameWhereItsSpeedDependsOnItsLine) {
  // The loop is slow at these places in 256 bytes, as one is on AMD's Zen 5.
  const std::set<std::size_t> slow = {5, 15, 19, 23, 27};
  for (std::size_t moved_by = 1; moved_by < layouts_a_set; ++moved_by) {
    measure([&](const Call& call, SideResult& result) {
      const std::size_t place = call.placement.layout.value_or(0) + call.side * moved_by;
      if (slow.contains(place % layouts_a_set)) result.turns.first[0]["step"].seconds = 1.28;
    });
    EXPECT_EQ(finding(0).verdict, Verdict::same) << moved_by;
  }
}

/// The loop costs more the further on it lies in 256 bytes.
void run_moved_loop(const Call& call, std::size_t moved_by, SideResult& result) {
  if (!call.placement.layout) return;
  const std::size_t address =
      offset_of_layout(call.placement.layout_for(call.side)) + call.side * moved_by;
  result.hot_loop = {address, std::vector<std::uint8_t>(2 * HotLoop::radius)};
  std::iota(result.hot_loop.code.begin(), result.hot_loop.code.begin() + 400, 1);
  std::fill_n(result.hot_loop.code.begin(), 200, 0);
  result.turns.first[0]["step"].seconds = 1 + static_cast<double>(address % bytes_a_set) / 100;
}

TEST_F(Engine, LinesUpEachCasesLoopAndLeavesOutTheRoundThatFoundIt) {
  measure([&](const Call& call, SideResult& result) {
    run_moved_loop(call, call.name == "a" ? 40 : 200, result);
  });
  for (const CaseSeries& series : measurement_.cases) {
    EXPECT_EQ(stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds),
              std::vector<double>(placements_a_cycle));
  }
}

TEST_F(Engine, ALargeSuiteSeeksNoLoopInItsFirstRoundsButIsStillLinedUp) {
  while (plan_.cases.size() < 100)
    plan_.cases.push_back({std::to_string(plan_.cases.size()), {0, 1}});
  std::map<std::string, std::vector<bool>> searches;
  measure(
      [&](const Call& call, SideResult& result) {
        run_moved_loop(call, 40, result);
        if (call.side == 0) searches[call.name].push_back(call.seeks_hot_loop);
      },
      1000);
  for (const CaseSeries& series : measurement_.cases) {
    const std::vector<bool>& own = searches.at(series.name);
    EXPECT_EQ(std::ranges::find(own, true) - own.begin(), 3);
    EXPECT_EQ(stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds),
              std::vector<double>(placements_a_cycle));
  }
}

TEST_F(Engine, ASuspectIsLinedUpThoughItsFirstRoundsFoundNoLoop) {
  measure([&](const Call& call, SideResult& result) {
    run_moved_loop(call, 16, result);
    if (call.launch <= 5) result.hot_loop = {};
  });
  for (const CaseSeries& series : measurement_.cases) {
    EXPECT_EQ(stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds),
              std::vector<double>(placements_a_cycle));
  }
}

TEST_F(Engine, ALoopThatOneSideMissedIsSoughtAgainInTheNextRound) {
  std::map<std::string, std::vector<bool>> searches;
  measure([&](const Call& call, SideResult& result) {
    run_moved_loop(call, 16, result);
    if (call.side == 1) return;
    searches[call.name].push_back(call.seeks_hot_loop);
    if (searches[call.name].size() == 1) result.hot_loop = {};
  });
  for (const CaseSeries& series : measurement_.cases) {
    const std::vector<bool>& own = searches.at(series.name);
    EXPECT_TRUE(own.at(0) && own.at(1));
    EXPECT_EQ(std::ranges::count(own, true), 2);
  }
}

TEST_F(Engine, ACaseThatLooksSlowerOnlyAfterItsFirstCycleIsLinedUp) {
  std::map<std::string, int> rounds;
  measure([&](const Call& call, SideResult& result) {
    run_moved_loop(call, 16, result);
    if (call.side == 0) ++rounds[call.name];
    if (rounds[call.name] > placements_a_cycle) return;
    result.hot_loop = {};
    result.turns.first[0]["step"].seconds =
        call.side == 0 ? 1 : 0.8 + 0.3 * (rounds[call.name] % 2);
    if (call.side == 1 && rounds[call.name] == 1) result.turns.first[0]["step"].seconds = 0.9;
  });
  for (const CaseSeries& series : measurement_.cases) {
    EXPECT_EQ(stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds),
              std::vector<double>(placements_a_cycle));
  }
}

// A worker of an earlier release never says where its loop is.
TEST_F(Engine, ALoopThatOnlyMovedIsSameThoughItIsNeverLinedUp) {
  for (std::size_t moved_by = 8; moved_by < bytes_a_set; moved_by += 8) {
    measure([&](const Call& call, SideResult& result) {
      run_moved_loop(call, moved_by, result);
      result.hot_loop = {};
    });
    EXPECT_EQ(finding(0).verdict, Verdict::same) << moved_by;
  }
}

TEST_F(Engine, ASlowdownShowsBesideACostThatClimbsWithTheAddress) {
  for (const auto& [slowdown, rounds] : {std::pair(1.03, 32), std::pair(1.5, 8)}) {
    measure([&, factor = slowdown](const Call& call, SideResult& result) {
      run_moved_loop(call, 0, result);
      result.hot_loop = {};
      if (call.side == 1) result.turns.first[0]["step"].seconds *= factor;
    });
    EXPECT_EQ(finding(0).verdict, Verdict::slower) << slowdown;
    EXPECT_EQ(rounds_of(measurement_.cases[0]), rounds);
  }
}

TEST_F(Engine, WithHalfOfTheLayoutsASlowdownThatAMoveCouldCauseStaysUndecided) {
  abilities_.layouts = {layouts_a_set / 2, layouts_a_set / 2};
  for (const auto& [slowdown, verdict] :
       {std::pair(1.03, Verdict::undecided), std::pair(1.2, Verdict::slower)}) {
    measure([&, factor = slowdown](const Call& call, SideResult& result) {
      run_moved_loop(call, 0, result);
      result.hot_loop = {};
      if (call.side == 1) result.turns.first[0]["step"].seconds *= factor;
    });
    EXPECT_EQ(finding(0).verdict, verdict) << slowdown;
  }
}

TEST_F(Engine, KeepsToItsBudgetAndRepeatsItselfForOneSeed) {
  const auto log_for = [&](std::uint64_t seed) {
    std::mt19937 noise(1);
    measure(
        [&](const Call& /*call*/, SideResult& result) {
          result.turns.first[0]["step"].seconds = std::lognormal_distribution(0.0, 0.5)(noise);
        },
        5, seed);
    EXPECT_NEAR(measurement_.seconds, 5, 0.2);
    EXPECT_EQ(finding(0).verdict, Verdict::undecided);
    return driver_.value().log;
  };
  EXPECT_EQ(log_for(1), log_for(1));
  EXPECT_NE(log_for(1), log_for(2));
}

TEST_F(Engine, AlternatesSidesThatDoNotFitTogether) {
  measure([](const Call& call, SideResult& result) {
    if (call.sides_in_launch == 1) return;
    crash(result);
    result.maybe_crowded = true;
  });
  EXPECT_TRUE(measurement_.alternated);
  EXPECT_EQ(finding(0).verdict, Verdict::same);
}

TEST_F(Engine, GivesUpOnlyTheLayoutsOfACaseThatFailsInThem) {
  for (const Status status : {Status::failed, Status::skipped}) {
    measure([&](const Call& call, SideResult& result) {
      if (call.name != "a" || call.placement.layout.value_or(0) % 2 == 0) return;
      result = {};
      result.status = status;
      result.reason = "it was misaligned";
    });
    EXPECT_EQ(finding(0).verdict, Verdict::same);
    EXPECT_FALSE(measurement_.cases[0].schedule.code_moves);
    EXPECT_TRUE(measurement_.cases[1].schedule.code_moves);
    EXPECT_THAT(measurement_.notes.at(0).text, HasSubstr("it was misaligned"));
  }
}

TEST_F(Engine, ACrashThatIsNotTheLayoutsFailsItsCase) {
  for (const int last_launch : {3, 1000}) {  // It comes once, or as built too.
    measure([&](const Call& call, SideResult& result) {
      if (call.name == "a" && call.side == 1 && call.launch >= 3 && call.launch <= last_launch)
        crash(result);
    });
    EXPECT_EQ(finding(0).verdict, Verdict::failed);
    EXPECT_EQ(finding(1).verdict, Verdict::same);
  }
}

TEST_F(Engine, ACrashAtTheEndOfTheBudgetIsNotLost) {
  measure(
      [&](const Call& call, SideResult& result) {
        if (call.name == "a" && driver_.value().now > 0.35) crash(result);
      },
      0.55);
  EXPECT_EQ(finding(0).verdict, Verdict::failed);
}

TEST_F(Engine, AStrictBudgetGoesOnUntilALaunchGivesARound) {
  a_round_for_each_ = false;
  measure([](const Call& call, SideResult& result) { run_moved_loop(call, 40, result); }, 0.001);
  EXPECT_GT(driver_.value().launches, 1);  // The first has only lined a loop up.
  EXPECT_EQ(rounds_of(measurement_.cases[0]) + rounds_of(measurement_.cases[1]), 1U);
}

TEST_F(Engine, AStrictBudgetHoldsThoughEachCaseEndsWithItsFirstRound) {
  ScriptedDriver driver({}, [](const Call& /*call*/, SideResult& /*result*/) {});
  const Measurement measurement = run_engine(
      plan_, after_rounds(1, {0.001, 0, false}), driver, [&] { return driver.now; }, 1);
  EXPECT_EQ(rounds_of(measurement.cases[0]) + rounds_of(measurement.cases[1]), 1U);
}

TEST_F(Engine, AStrictBudgetDoesNotLoseACrashThatMayBeCrowding) {
  a_round_for_each_ = false;
  abilities_ = {};
  measure(
      [](const Call& call, SideResult& result) {
        if (call.name == "a") return;
        crash(result);
        result.maybe_crowded = true;
      },
      0.15);
  EXPECT_EQ(rounds_of(measurement_.cases[0]), 1U);
  EXPECT_EQ(finding(1).verdict, Verdict::failed);
}

TEST_F(Engine, MeetsAFailureThatEveryCaseWouldMeetOnlyOnce) {
  abilities_ = {};
  measure([](const Call& /*call*/, SideResult& result) {
    crash(result);
    result.is_fatal = true;
  });
  EXPECT_EQ(driver_.value().launches, 1);
  EXPECT_EQ(finding(0).verdict, Verdict::failed);
  EXPECT_EQ(finding(1).verdict, Verdict::failed);
}

}  // namespace
}  // namespace lockstep
