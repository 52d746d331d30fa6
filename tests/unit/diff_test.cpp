#include <random>

#include "helpers/reading.hpp"
#include "stats/compare.hpp"

namespace lockstep::test {
namespace {

Finding judged(const std::string& before, const std::string& after) {
  return judge::compare_separate_runs(reported(before), reported(after), {}).cases.at(0);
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

/// One run of 30 cases, each of about `sd` in noise, and the first `factor` times as slow.
lockstep::Run single_run(std::mt19937& random, double sd, double factor = 1,
                         double timed_seconds = 1) {
  lockstep::Run made;
  for (int i = 0; i < 30; ++i) {
    made.cases.push_back(
        case_of_repeats(std::to_string(i), {},
                        {(i == 0 ? factor : 1) * std::lognormal_distribution(0.0, sd)(random)}));
    made.cases.back().timed_seconds = timed_seconds;
  }
  return made;
}

TEST(Diff, TheOtherCasesTellTheNoiseOfOneFileASide) {
  std::mt19937 random(1);
  const auto verdict = [&](double sd, double factor, double timed_seconds = 1) {
    const lockstep::Run before = single_run(random, sd);
    return overall_verdict(
        judge::compare_separate_runs(before, single_run(random, sd, factor, timed_seconds)));
  };
  EXPECT_EQ(verdict(0.001, 1), Verdict::same);
  EXPECT_EQ(verdict(0.001, 1.05), Verdict::undecided);
  EXPECT_EQ(verdict(0.001, 1.2), Verdict::slower);
  EXPECT_EQ(verdict(0.03, 1), Verdict::undecided);
  EXPECT_EQ(verdict(0.03, 1.2), Verdict::undecided);
  EXPECT_EQ(verdict(0.03, 3), Verdict::slower);
  EXPECT_EQ(verdict(0.03, 3, 0.01), Verdict::undecided);  // One interruption would do that.
}

TEST(Diff, RepetitionsTellItToo) {
  const auto launch = [](double mean, double deviation) {
    return R"({"results": [{"command": "a", "mean": )" + std::to_string(mean) + R"(, "stddev": )" +
           std::to_string(deviation) + "}]}";
  };
  EXPECT_EQ(judged(launch(1, 0.002), launch(1.002, 0.002)).verdict, Verdict::same);
  EXPECT_EQ(judged(launch(1, 0.002), launch(1.15, 0.002)).verdict, Verdict::slower);
  EXPECT_EQ(judged(launch(1, 0.05), launch(1.15, 0.05)).verdict, Verdict::undecided);
  EXPECT_EQ(judged(launch(1, 0.2), launch(1.5, 0.3)).verdict, Verdict::undecided);
}

TEST(Diff, IdenticalFilesAreTheSame) {
  const std::string table = "# Size  Latency (us)\n8  0.12\n16  0.13\n";
  EXPECT_EQ(overall_verdict(judge::compare_separate_runs(reported(table), reported(table))),
            Verdict::same);
  EXPECT_EQ(overall_verdict(judge::compare_separate_runs(
                reported(table), reported(replace_all(table, "0.13", "0.12")))),
            Verdict::undecided);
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
    slower += overall_verdict(judge::compare_separate_runs(before, side(new_runs, factor), {})) ==
                      Verdict::slower
                  ? 1
                  : 0;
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
