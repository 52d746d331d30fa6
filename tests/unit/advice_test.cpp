#include "stats/ranking.hpp"

#include <gmock/gmock.h>

namespace lockstep {
namespace {

using ::testing::ElementsAre;

/// A reference that needs 100 bytes of memory, and rivals, each at the sizes 1, 2 and 3.
class Advising : public ::testing::Test {
 protected:
  Advising() {
    matrix_.cells.emplace_back();
    matrix_.reference = 0;
    matrix_.reference_run.peak_bytes = {100};
    for (int size = 1; size <= 3; ++size) {
      matrix_.reference_run.cases.push_back({name_at(size), {}, {}});
      matrix_.reference_run.cases.back().series.status = Status::measured;
    }
  }

  static std::string name_at(int size) { return "ping/bytes:" + std::to_string(size); }

  Comparison& add_cell(const std::vector<double>& ratios, std::int64_t memory = 100) {
    Comparison& comparison = matrix_.cells.emplace_back().comparison.emplace();
    comparison.memory.new_bytes = {memory};
    for (const double ratio : ratios) {
      Finding& row = comparison.cases.emplace_back();
      row.name = name_at(static_cast<int>(comparison.cases.size()));
      row.ratio = {ratio, ratio, ratio};
      row.verdict = ratio < 0.9 ? Verdict::faster : Verdict::same;
    }
    return comparison;
  }

  std::vector<Advice> advice() const {
    Rules rules;
    rules.threshold = 0.1;
    return stats::advise(matrix_, rules);
  }

  /// Such as "1-2: 0".
  std::vector<std::string> best_cells() const {
    std::vector<std::string> lines;
    for (const Advice& each : advice()) {
      lines.push_back(std::to_string(each.from) + "-" + std::to_string(each.to) + ": " +
                      std::to_string(each.best.cell));
    }
    return lines;
  }

 private:
  Matrix matrix_;
};

TEST_F(Advising, EachRangeOfSizesHasItsOwnBest) {
  add_cell({0.5, 0.5, 1});
  add_cell({1, 0.8, 0.8});
  EXPECT_THAT(best_cells(), ElementsAre("1-2: 1", "3-3: 2"));
}

TEST_F(Advising, OnlyAnEstablishedGainBeatsTheReference) {
  for (Finding& row : add_cell({0.5, 0.5, 0.5}).cases) row.verdict = Verdict::undecided;
  EXPECT_THAT(best_cells(), ElementsAre("1-3: 0"));
}

TEST_F(Advising, OfTwoThatAreAsFastTheLeanerWins) {
  add_cell({0.5, 0.5, 0.5}, 900);
  add_cell({0.52, 0.52, 0.52}, 200);
  EXPECT_THAT(best_cells(), ElementsAre("1-3: 2"));
}

TEST_F(Advising, ACellThatBreaksALimitOrFailsACaseCannotWin) {
  add_cell({0.5, 0.5, 0.5}).memory.set_verdict(Verdict::slower);
  add_cell({0.5, 0.5, 0.5}).adapters.emplace_back().finding.verdict = Verdict::slower;
  add_cell({0.5, 0.5, 0.5}).cases.back().verdict = Verdict::failed;
  EXPECT_THAT(best_cells(), ElementsAre("1-3: 0"));
}

TEST_F(Advising, TheTradeOffsLeaveOutWhatIsBothSlowerAndLarger) {
  add_cell({0.5, 0.5, 0.5}, 900);
  add_cell({0.8, 0.8, 0.8}, 2000);
  add_cell({2, 2, 2}, 20);
  const Advice only = advice().at(0);
  std::vector<std::size_t> cells(only.trade_offs.size());
  std::ranges::transform(only.trade_offs, cells.begin(), &CellScore::cell);
  EXPECT_THAT(cells, ElementsAre(3, 0, 1));
}

TEST(ExportLines, HoldNoSecretAndSayHowToReachEveryRank) {
  Cell cell;
  cell.fingerprint.software["mpi"] = "Open MPI v4.1.4";
  cell.setup.env = {
      {"FI_A", "a;b"}, {"FI_KEY", "hunter2"}, {"UCX_B", ""}, {"UCX_C", "{local_rank}"}};
  EXPECT_THAT(export_lines(cell),
              ElementsAre("export FI_A='a;b'", "export FI_KEY='(hidden)'", "unset UCX_B",
                          "# To reach other hosts: mpirun -x FI_A -x FI_KEY",
                          "# In a script that starts each rank:",
                          ::testing::StartsWith("local_rank="), R"(export UCX_C="$local_rank")"));
}

}  // namespace
}  // namespace lockstep
