
#include <random>

#include "commands/diff.hpp"
#include "helpers/reading.hpp"

namespace lockstep::test {
namespace {

CaseVerdict judged(const std::string& before, const std::string& after) {
  return diff(reported(before), reported(after), {}).cases.at(0);
}

TEST(Diff, UnitsAndDirectionsAreRight) {
  EXPECT_DOUBLE_EQ(judged("name,ms\na,1\n", "name,us\na,3000\n").ratio->estimate, 3);
  EXPECT_EQ(judged("name,GB/s\na,3\n", "name,MB/s\na,1000\n").verdict, Verdict::slower);
  EXPECT_EQ(judged("name,GB/s\na,1\n", "name,GB/s\na,3\n").verdict, Verdict::faster);
  EXPECT_EQ(judged("name,GB/s\na,1\n", "name,ms\na,1\n").verdict, Verdict::failed);
}

TEST(Diff, AnErrorRowIsNoSpeedUp) {
  const std::string fine = "name,ms\na,1\n";
  const std::string error = "name,ms\na,0\n";
  EXPECT_EQ(judged(fine, error).verdict, Verdict::failed);
  EXPECT_EQ(judged(error, fine).verdict, Verdict::new_case);
  EXPECT_EQ(judged(error, error).verdict, Verdict::skipped);
}

TEST(Diff, ManyTiesDoNotMakeOneDigitCertain) {
  std::string runs;
  for (int run = 0; run < 20; ++run) runs += "# Size  Latency (us)\n8  0.12\n";
  EXPECT_EQ(judged(runs, replace_all(runs, "0.12", "0.13")).verdict, Verdict::undecided);
  EXPECT_EQ(judged(runs, replace_all(runs, "0.12", "0.15")).verdict, Verdict::slower);
}

/// Of 400 suites of 10 cases, how many are called slower.
int slower_suites(int old_runs, int new_runs, double sd, double factor) {
  std::mt19937 random(2);
  const auto side = [&](int runs, double first_factor) {
    lockstep::Run made;
    for (int i = 0; i < 10; ++i) {
      std::vector<double> costs(runs);
      for (double& cost : costs) {
        cost = (i == 0 ? first_factor : 1) * std::lognormal_distribution(0.0, sd)(random);
      }
      made.cases.push_back(case_of_repeats(std::to_string(i), {}, costs));
    }
    return made;
  };
  int slower = 0;
  for (int suite = 0; suite < 400; ++suite) {
    const lockstep::Run before = side(old_runs, 1);
    slower += overall_verdict(diff(before, side(new_runs, factor), {})) == Verdict::slower ? 1 : 0;
  }
  return slower;
}

TEST(Diff, KeepsThePromiseWithAnyNumberOfRuns) {
  for (const auto& [old_runs, new_runs] :
       {std::pair(1, 1), {3, 1}, {3, 3}, {5, 5}, {20, 1}, {20, 20}}) {
    for (const double sd : {0.02, 0.07}) {
      EXPECT_LE(slower_suites(old_runs, new_runs, sd, 1), 8) << old_runs << " " << new_runs;
    }
  }
  EXPECT_LE(slower_suites(20, 20, 0.3, 1), 8);
}

TEST(Diff, MoreRunsFindSmallerChangesAndNeverLoseLargeOnes) {
  EXPECT_LE(slower_suites(1, 1, 0.01, 1.1), 4);
  EXPECT_GE(slower_suites(10, 10, 0.01, 1.05), 380);
  EXPECT_GE(slower_suites(20, 1, 0.01, 1.1), 380);
  EXPECT_GE(slower_suites(3, 1, 0.05, 2), 380);
}

}  // namespace
}  // namespace lockstep::test
