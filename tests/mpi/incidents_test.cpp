#include "mpi/fixture.hpp"

namespace lockstep::test {
namespace {

using ::testing::ContainsRegex;

/// Runs the replays in examples/ as they are.
class TimedIncident : public MpiTest {
 protected:
  Finished replay(const std::string& name) const {
    return sh("MPIEXEC='" MPIEXEC "' " + shell_quote(SOURCE_DIR "/examples/" + name + "/replay") +
              " $BIN --no-explain --json out.json --html page.html");
  }

  /// What a stranger sees first.
  std::string top_of_page() const {
    const std::string page = scratch_.read("page.html");
    const std::size_t start = page.find("<header");
    return page.substr(start, page.find("</header>") - start);
  }

  /// The last of the ranges of sizes that starts at or below `size`.
  static nlohmann::json range_at(const nlohmann::json& ranges, int size) {
    nlohmann::json found;
    for (const nlohmann::json& range : ranges) {
      if (range.at("from") <= size) found = range;
    }
    return found;
  }
};

TEST_F(TimedIncident, AFixedCostForEachCallIsReportedAsThat) {
  ASSERT_THAT(replay("slow-calls"), AllOf(Exits(1), Says("looks like a fixed cost of")));
  const nlohmann::json ranges = json().at("curves").at(0).at("ranges");
  EXPECT_NEAR(range_at(ranges, 8).at("fixed_cost").at("seconds").get<double>(), 2e-6, 0.25 * 2e-6);
  EXPECT_THAT(top_of_page(), ContainsRegex("times slower up to .*Likely cause.*libslow-calls.so"));
  EXPECT_NE(range_at(ranges, 4 << 20).at("verdict"), "slower");
}

TEST_F(TimedIncident, ADroppedRailFailsTheGateAndIsNamed) {
  const Finished done = replay("idle-rail");
  if (done.code == 77) GTEST_SKIP() << done.output;
  EXPECT_THAT(done, AllOf(Exits(1), Says("adapter rail2 on near has gone idle"),
                          Says("the management network")));
  EXPECT_THAT(top_of_page(),
              ContainsRegex("rail2 on near has gone idle.*went from rail1,rail2 to rail1"));
  std::vector<std::string> idle;
  for (const auto& each : nlohmann::json(json().at("cases"))) {
    if (each.at("metric") == "share_of_bytes") idle.push_back(each.at("name"));
  }
  EXPECT_THAT(idle, ::testing::UnorderedElementsAre("network/near/rail2", "network/far/rail2"));
}

TEST_F(TimedIncident, HanAgainstTunedIsReportedByRangeOfSizes) {
  const Finished done = replay("han-allreduce");
  if (done.code == 77) GTEST_SKIP() << done.output;
  ASSERT_THAT(done, Exits(1));
  EXPECT_THAT(done.output, ContainsRegex("mpi/allreduce is .*slower from [0-9]+ [KM]iB"));
  const nlohmann::json ranges = json().at("curves").at(0).at("ranges");
  EXPECT_EQ(range_at(ranges, 1 << 20).at("verdict"), "slower");
  EXPECT_GT(ranges.size(), 1);
  EXPECT_THAT(top_of_page(),
              ContainsRegex("slower from .*Likely cause.*coll_han_priority is now 100"));
}

TEST_F(TimedIncident, ASweepOfRxmFindsTheFasterSettingAndWhatMemoryEachNeeds) {
  const Finished done = replay("tunables");
  if (done.code == 77) GTEST_SKIP() << done.output;
  EXPECT_THAT(done, AllOf(Says("confirmed on fresh samples"), Says("\nexport FI_OFI_RXM_")));
  EXPECT_THAT(top_of_page(), HasSubstr("The best for mpi/latency"));
  const nlohmann::json cells = json().at("cells");
  const nlohmann::json best = range_at(json().at("advice"), 32768);
  EXPECT_EQ(best.at("confirmed"), true);
  EXPECT_NE(best.at("cell"), json().at("reference"));

  std::map<std::string, double> peaks;
  for (const nlohmann::json& cell : cells) {
    if (!cell.contains("memory")) continue;
    peaks[cell.at("axes").at("env.FI_OFI_RXM_BUFFER_SIZE")] = cell.at("memory").at("new").at(0);
  }
  EXPECT_GT(peaks.at("65536"), 2 * peaks.at("256"));
  EXPECT_LT(best.at("peak_bytes"), peaks.at("65536") * 1.1);
}

}  // namespace
}  // namespace lockstep::test
