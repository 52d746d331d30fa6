#include <gmock/gmock.h>

#include "helpers/scratch.hpp"
#include "side/setups.hpp"
#include "store/rules_toml.hpp"
#include "study/init/gate_files.hpp"

namespace lockstep::init {
namespace {

CaseCost costing(const std::string& name, double noise, double round_seconds) {
  return {"bench", name, "", noise, round_seconds, 0, 1, 0.02};
}

TEST(Forecast, AddsUpTheCasesThatCanRun) {
  std::vector<CaseCost> cases = {costing("quiet", 0.002, 0.1), costing("slow", 0.002, 5),
                                 costing("broken", 0.002, 50)};
  cases[2].exclusion = "it did not run";
  // Each has eight rounds and a long run of 1 s.
  EXPECT_DOUBLE_EQ(forecast_for(cases).seconds, 1.8 + 41);

  cases.push_back({"other", "untried"});
  const Forecast forecast = forecast_for(cases);
  EXPECT_EQ(forecast.untried, 1);
  EXPECT_DOUBLE_EQ(forecast.by_target.at("other"), (1.8 + 41) / 2);
}

TEST(Forecast, GivesNoiseMoreTimeAndCountsWhatNoTimeWouldClear) {
  const Forecast noisy = forecast_for({costing("noisy", 0.05, 0.1)});
  EXPECT_GT(noisy.seconds, 5);
  EXPECT_EQ(noisy.too_noisy, 0);
  const Forecast wild = forecast_for({costing("wild", 5, 0.1)});
  EXPECT_EQ(wild.too_noisy, 1);
  EXPECT_DOUBLE_EQ(wild.seconds, 44.8);
}

TEST(GateFiles, TheRulesReadBackAsPlanned) {
  Gates gates;
  for (const char* name : {"a/1", "a/2", "a_too/1", "it's<int, 2>/x", "b/1", "b/10"})
    gates.cases.push_back(costing(name, 0, 1));
  for (const std::size_t i : {0, 1, 3, 4}) gates.cases[i].exclusion = "it said \"don't\"";
  const test::Scratch scratch(fs::temp_directory_path());
  scratch.write("lockstep.toml", rules_text(gates));
  const Rules rules = read_rules(scratch.path() / "lockstep.toml");
  for (const CaseCost& each : gates.cases) {
    EXPECT_DOUBLE_EQ(rules.threshold_for(each.name), each.threshold) << each.name;
    EXPECT_EQ(rules.exclusions.at(0).matches(each.name), !each.exclusion.empty()) << each.name;
  }
}

TEST(GateFiles, EachGateGetsItsCostAndAnEqualShareOfTheSpareTime) {
  Gates gates;
  gates.seconds = 60;
  gates.cases = {{"cheap", "a", "", 0, 0, 0, 6, 0.02}, {"costly", "b", "", 0, 0, 0, 24, 0.02}};
  gates.programs = {{"cheap", {}}, {"costly", {}}};
  EXPECT_THAT(cmake_text(gates), ::testing::ContainsRegex("BUDGET 21s.*BUDGET 39s"));
}

TEST(KernelFamilies, AreTheLeastThatHoldTheCases) {
  EXPECT_EQ(builtin_benchmarks_for({"primitives/atomic_add/size:1024"}), "atomics");
  EXPECT_EQ(builtin_benchmarks_for({"primitives/launch", "primitives/view_copy/size:1",
                                    "primitives/fence", "halo/cells:16"}),
            "dispatch;halo;views");
  EXPECT_EQ(builtin_benchmarks_for({"primitives/unheard_of"}), "primitives");
  EXPECT_EQ(builtin_benchmarks_for({"halo/cells:16", "mine"}), "");
}

}  // namespace
}  // namespace lockstep::init
