#include "helpers/reading.hpp"

namespace lockstep::test {
namespace {

std::string benchmarks(const std::string& rows) {
  return "{\"benchmarks\": [\n" + rows + "\n]}\n";
}

TEST(BenchmarkJson, RepetitionsCountOnceAndAggregatesOnlyStandIn) {
  const std::string json = sample("benchmark.json");
  EXPECT_EQ(figures(json),
            (Figures{{"copy/8", "2 us"}, {"sort", "7.5 ms"}, {"device", "skipped"}}));
  EXPECT_EQ(reported(json).fingerprint.software,
            (Properties{{"library_build_type", "release"}, {"num_cpus", "4"}}));
  EXPECT_EQ(figures("a banner\n{\"job\": 1}\n" + json + json + "done\n").at("copy/8"), "2 us x2");
}

TEST(BenchmarkJson, ThreadsCostTheSameUnderEachRelease) {
  const auto cost = [](const std::string& release, const std::string& time) {
    return reported(R"({"context": {"library_version": ")" + release +
                    R"("}, "benchmarks": [{"name": "a/threads:4", "threads": 4, "real_time": )" +
                    time + "}]}")
        .cases.at(0)
        .repeats.at(0);
  };
  EXPECT_DOUBLE_EQ(cost("v1.9.1", "40"), cost("v1.8.5", "10"));
}

TEST(BenchmarkJson, OldAggregatesGoByTheirSuffix) {
  EXPECT_EQ(figures(benchmarks(R"({"name": "a", "real_time": 1}, {"name": "a", "real_time": 3},
      {"name": "a_mean", "real_time": 2}, {"name": "a_stddev", "real_time": 1.4},
      {"name": "find_median", "real_time": 5})")),
            (Figures{{"a", "2 ns"}, {"find_median", "5 ns"}}));
}

TEST(BenchmarkJson, ErrorsAndNonNumbersAreNoFigures) {
  EXPECT_EQ(
      figures(benchmarks(R"(
      {"name": "wrong", "error_occurred": true, "iterations": 7, "real_time": 1},
      {"name": "skips", "skipped": true, "skip_message": "no", "real_time": 0},
      {"name": "NaN", "real_time": NaN}, {"name": "inf", "real_time": Infinity})")),
      (Figures{{"wrong", "failed"}, {"skips", "skipped"}, {"NaN", "skipped"}, {"inf", "skipped"}}));
}

TEST(BenchmarkJson, TwoFamiliesOfOneNameAreNoRepeats) {
  EXPECT_EQ(figures(benchmarks(R"({"name": "a", "family_index": 0, "real_time": 1},
                                  {"name": "a", "family_index": 1, "real_time": 3})")),
            (Figures{{"a/family:0", "1 ns"}, {"a/family:1", "3 ns"}}));
}

TEST(BenchmarkJson, NamesTheLineOfAFaultOrALimit) {
  std::string many;
  for (int i = 0; i <= 100000; ++i)
    many += R"({"real_time": 1, "name": ")" + std::to_string(i) + "\"},";
  many.pop_back();
  expect_refusals(
      {{"{\"benchmarks\": [\n{\"name\": \"a\", \"real_time\": 1", "x:2: the JSON is cut off"},
       {"{\n\"context\": {\"a\": \"b\"},\n", "x:2: the JSON is cut off"},
       {benchmarks("hello from the benchmark"), "x:2: bad JSON"},
       {benchmarks(R"({"real_time": 1})"), "x:2: this benchmark has no name"},
       {benchmarks(R"({"name": "a", "real_time": 1, "time_unit": "ells"})"), "'ells' is no unit"},
       {benchmarks(std::string(100000, '[')), "x:2: the JSON is nested over 64 deep"},
       {benchmarks(R"({"real_time": 1, "name": ")" + std::string(5000, 'a') + "\"}"), "4096 bytes"},
       {benchmarks(many), "x:2: there are over 100000 cases"},
       {benchmarks(""), "there are no rows"},
       {"Benchmark  Time  CPU  Iterations\n", "there are no rows"}});
}

// The ids of stored runs and searches are digests of these texts.
TEST(OwnJson, NumbersInDigestsKeepTheirSpelling) {
  for (const char* text : {"0", "0.0001", "9.5e-05", "0.30000000000000004", "-2.5", "100000",
                           "9999999999999998", "1e+16"})
    EXPECT_EQ(exact_text(std::stod(text)), text);
}

TEST(OwnJson, ResultsAndBaselinesAreRead) {
  EXPECT_EQ(figures(sample("result.json")),
            (Figures{{"alpha/manual_time", "0.01 s"}, {"beta/manual_time", "0.01 s"}}));
  EXPECT_EQ(figures(read_file(SOURCE_DIR "/tests/unit/baseline_format_1.json").value()).at("slow"),
            "6 s x2");
  expect_refusals({{R"({"format": "lockstep-verdict"})", "does not hold the figures of one side"},
                   {R"({"format": "lockstep-result", "format_version": 99})", "newer Lockstep"}});
}

}  // namespace
}  // namespace lockstep::test
