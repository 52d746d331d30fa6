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

TEST(GatePlan, RaisesThresholdsBeforeItLeavesCasesOut) {
  const std::vector<CaseCost> all = {costing("quiet", 0.002, 0.1), costing("noisy", 0.05, 0.1),
                                     costing("slow", 0.002, 5), costing("wild", 5, 0.1)};
  std::vector<CaseCost> cases = all;
  fit_into(cases, 1000);
  EXPECT_EQ(cases[1].threshold, 0.02);
  EXPECT_EQ(cases[2].exclusion, "");
  EXPECT_EQ(cases[3].exclusion, "too noisy on this machine");

  cases = all;
  fit_into(cases, 48);
  EXPECT_GT(cases[1].threshold, 0.02);
  EXPECT_EQ(cases[2].exclusion, "");

  cases = all;
  fit_into(cases, 30);
  EXPECT_EQ(cases[0].threshold, 0.02);
  EXPECT_EQ(cases[2].exclusion, too_costly);
  EXPECT_EQ(cases[1].threshold, 0.02) << "The time that this frees goes back to the others.";
}

TEST(GatePlan, LeavesNoneOutIfAllFitAtTheHighestThreshold) {
  std::vector<CaseCost> cases(4, costing("noisy", 0.1, 0.2));
  fit_into(cases, 4.1 * cases[0].seconds_to_clear(0.2, 4));
  for (const CaseCost& each : cases) {
    EXPECT_EQ(each.exclusion, "");
    EXPECT_EQ(each.threshold, 0.2);
  }
}

TEST(GateFiles, TheRulesReadBackAsPlanned) {
  Gates gates;
  for (const char* name : {"a/1", "a/2", "a_too/1", "it's<int, 2>/x", "b/1", "b/10"})
    gates.cases.push_back(costing(name, 0, 1));
  gates.cases[0].threshold = gates.cases[1].threshold = 0.1;
  gates.cases[3].exclusion = "it said \"don't\"";
  gates.cases[4].threshold = 0.05;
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
