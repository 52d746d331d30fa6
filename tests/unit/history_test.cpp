#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "base/files.hpp"
#include "model/dates.hpp"
#include "stats/change_points.hpp"
#include "stats/drift.hpp"
#include "store/history_folder.hpp"

namespace lockstep::stats {
namespace {

using Wobble = std::function<double(std::mt19937&, double last)>;

double gauss(std::mt19937& random) {
  return std::normal_distribution(0.0, 0.05)(random);
}

std::vector<double> runs_of(std::size_t count, std::mt19937& random, const Wobble& wobble) {
  std::vector<double> runs(count);
  double last = 0;
  for (double& run : runs) run = last = wobble(random, last);
  return runs;
}

/// With noise of 1% around `level`.
Segmentation segmented(std::size_t count, unsigned seed,
                       const std::function<double(double)>& level) {
  std::mt19937 random(seed);
  std::vector<double> runs(count);
  for (std::size_t i = 0; i < count; ++i)
    runs[i] = level(static_cast<double>(i)) + gauss(random) / 5;
  return segment({{runs, 0.02}}, false_change_rate / 20).front();
}

TEST(ChangePoints, AtMostOneHistoryInTwentyShowsAChangeThatIsNotThere) {
  const std::map<std::string, Wobble> wobbles = {
      {"normal", [](auto& random, double) { return gauss(random); }},
      {"spikes",
       [](auto& random, double) { return gauss(random) / 5 + (random() % 10 == 0 ? 0.4 : 0); }},
      {"two speeds", [](auto& random, double) { return random() % 2 == 0 ? 0.3 : 0; }},
      {"large spikes",
       [](auto& random, double) { return gauss(random) / 5 + (random() % 30 == 0 ? 1 : 0); }},
      {"two far speeds", [](auto& random, double) { return random() % 2 == 0 ? 0.7 : 0; }},
      {"slow spells", [](auto& random, double last) { return 0.5 * last + gauss(random); }}};
  constexpr int histories = 200;
  for (const auto& [name, wobble] : wobbles) {
    for (const auto& [runs, cases] :
         {std::pair(15, 1), {15, 20}, {40, 1}, {40, 20}, {300, 1}, {100, 10}}) {
      std::mt19937 random(3);
      int alarms = 0;
      for (int history = 0; history < histories; ++history) {
        std::vector<CaseRuns> all(cases);
        for (CaseRuns& each : all) each = {runs_of(runs, random, wobble), 0.02};
        const auto is_flat = [](const Segmentation& found) { return found.changes.empty(); };
        alarms += std::ranges::all_of(segment(all), is_flat) ? 0 : 1;
      }
      std::cout << name << ", " << runs << " runs of " << cases << ": " << alarms << " of 200\n";
      EXPECT_LE(alarms, histories / 20) << name;
    }
  }
}

TEST(ChangePoints, StepsAreFoundSizedAndBracketed) {
  int right = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Segmentation found = segmented(
        90, seed, [](double run) { return (run >= 30 ? 0.04 : 0) + (run >= 60 ? 0.1 : 0); });
    if (found.changes.size() != 2) continue;
    const auto& [small, large] = std::pair(found.changes[0], found.changes[1]);
    right += !small.is_drift && small.from < 30 && small.to >= 30 && small.to - small.from < 8 &&
                     large.from < 60 && large.to >= 60 && large.to - large.from < 4 &&
                     std::abs(large.size - 0.1) < 0.01 && found.scatter.standard_error < 0.013
                 ? 1
                 : 0;
  }
  EXPECT_GE(right, 90);
}

TEST(ChangePoints, AChangeThatWasUndoneOrIsRecentShows) {
  const auto undone =
      segmented(2000, 1, [](double run) { return run >= 900 && run < 925 ? 0.2 : 0; }).changes;
  ASSERT_EQ(undone.size(), 2);
  EXPECT_EQ(undone[0].to, 900);
  EXPECT_EQ(undone[1].to, 925);
  EXPECT_EQ(segmented(100, 1, [](double run) { return run >= 96 ? 0.2 : 0; }).changes.size(), 1);
  EXPECT_EQ(segmented(100, 1, [](double run) { return run == 99 ? 0.2 : 0; }).changes.size(), 0);
}

TEST(ChangePoints, ThreeRunsShowADoubling) {
  for (const std::size_t before : {3, 5, 12, 60, 500}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const auto changes = segmented(before + 3, seed, [&](double run) {
                             return run >= static_cast<double>(before) ? std::numbers::ln2 : 0;
                           }).changes;
      ASSERT_FALSE(changes.empty()) << before;
      EXPECT_EQ(changes.back().from + 1, before);
      EXPECT_EQ(changes.back().to, before);
    }
  }
  EXPECT_THAT(
      segmented(14, 1, [](double run) { return run >= 12 ? std::numbers::ln2 : 0; }).changes,
      ::testing::IsEmpty());
}

TEST(ChangePoints, ALargeStepStaysInSightWhileAnotherBegins) {
  for (const std::size_t runs : {9, 10, 11, 12}) {
    const auto level = [](double run) { return (run < 4 ? 0 : 0.7) + (run < 9 ? 0 : 0.7); };
    EXPECT_EQ(segmented(runs, 1, level).changes.size(), runs < 12 ? 1 : 2) << runs;
  }
}

TEST(Dates, AreFoundInTheUsualForms) {
  for (const auto& [text, time] : std::map<std::string, std::string>{
           {"2026-08-07T10:56:03+02:00", "2026-08-07T08:56:03Z"},
           {"2026-08-07T23:30:00.5-03:30", "2026-08-08T03:00:00Z"},
           {"Blas1_2026-08-07_T10-27-18.json", "2026-08-07T10:27:18Z"},
           {"osu.20260807-0930.txt", "2026-08-07T09:30:00Z"},
           {"2026/08/07/osu.txt", "2026-08-07T00:00:00Z"},
           {"nightly_2026_08_07.xml", "2026-08-07T00:00:00Z"},
           {"osu20260807.txt", "2026-08-07T00:00:00Z"},
           {"2026-08-07_1234abc.csv", "2026-08-07T00:00:00Z"},
           {"Fri Aug  7 10:56:03 UTC 2026", "2026-08-07T10:56:03Z"},
           {"slurm-120260807.out", ""},
           {"a20260807f.txt", ""},
           {"07/08/2026", ""}}) {
    EXPECT_EQ(find_time(text), time) << text;
  }
}

TEST(ChangePoints, SlowDriftIsNoStaircase) {
  int right = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const auto changes = segmented(200, seed, [](double run) { return run / 2000; }).changes;
    right += changes.size() == 1 && changes[0].is_drift && std::abs(changes[0].size - 0.1) < 0.02
                 ? 1
                 : 0;
  }
  std::cout << right << " of 100\n";
  EXPECT_GE(right, 80);
}

TEST(ChangePoints, AKnownDriftSharpensTheStoredFigures) {
  EXPECT_NEAR(change_since({1}, 1.1, {0, 0.01, 30}).standard_error, 0.0141, 1e-4);
  EXPECT_NEAR(change_since({1}, 1.1).standard_error, 0.17, 1e-3);
}

TEST(HistoryEntryJson, ReadsFormat1Whole) {
  const std::string text = read_file(SOURCE_DIR "/tests/unit/run_format_1.json").value();
  const HistoryEntry run = history_entry_from_json(text, "file");
  const CaseRun& second = run.run.cases.at(1);
  EXPECT_EQ(second.name, "osu/bandwidth/bytes:1000");
  EXPECT_EQ(second.cost.typical, 5e-7);
  EXPECT_EQ(second.series.workload.revision, 1);
  EXPECT_EQ(second.series.workload.unit, (Unit{"", "MB/s", true, 0.001}));
  EXPECT_EQ(history_entry_to_json(run), text);
}

}  // namespace
}  // namespace lockstep::stats
