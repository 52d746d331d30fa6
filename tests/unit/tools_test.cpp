// The readers of profilers and of other benchmarking tools.

#include "helpers/reading.hpp"
#include "stats/compare.hpp"

namespace lockstep::test {
namespace {

Verdict verdict_between(const std::string& before, const std::string& after) {
  return overall_verdict(judge::compare_separate_runs(reported(before), reported(after)));
}

TEST(BenchmarkConsole, ReadsRowsErrorsAndAggregates) {
  const std::string log = sample("benchmark-console.txt");
  EXPECT_EQ(figures(log), (Figures{{"copy<unsigned int>/8", "12.5 ns"},
                                   {"solve/manual_time", "1.3 ms"},
                                   {"gpu", "skipped"},
                                   {"sort/64", "250 us"}}));
  EXPECT_EQ(figures(log + log).at("sort/64"), "250 us x2");
  const CaseRun solve = reported(log).cases.at(1);
  EXPECT_NEAR(solve.spread, 0.077, 0.001);
  EXPECT_NEAR(solve.timed_seconds, 2.34, 1e-9);
  const CaseRun aggregate =
      reported("Benchmark Time CPU Iterations\na_mean 10 ns 10 ns 9\na_stddev 1 ns 1 ns 9\n")
          .cases.at(0);
  EXPECT_EQ(aggregate.name, "a");
  EXPECT_DOUBLE_EQ(aggregate.spread, 0.1);
  expect_refusals({{log + "late/8   12.5 ns   12.", "x:23: the row 'late/8"}});
}

TEST(BenchmarkJson, BareWordsAreReadAndALocalesNumbersAreNamed) {
  const auto with = [](const std::string& field) {
    return "{\"benchmarks\": [{\"name\": \"inf nan\",\n" + field + ",\n\"real_time\": 2}]}";
  };
  for (const char* field : {"\"a\": -nan", "\"a\": inf", "\"a\": -Infinity"})
    EXPECT_EQ(figures(with(field)), (Figures{{"inf nan", "2 ns"}}));
  expect_refusals(
      {{with("\"iterations\": 1,250,000"), "x:2: the number '1,250,000' has a thousands separator"},
       {with("\"cpu_time\": 1,5e+01"), "'1,5e+01' has a thousands separator or a decimal comma"}});
}

TEST(Formats, AreNotTakenForEachOther) {
  expect_refusals(
      {{R"({"benchmarks": [{"name": "a", "stats": {"mean": 1}}]})", "some other tool's JSON"},
       {"[{\"name\": \"a\", \"time\": 1},\n{\"name\": 2, \"time\": 2}]", "some other tool's JSON"},
       {"<?xml version=\"1.0\"?>\n<testsuite/>\n", "some other tool's XML"}});
  EXPECT_EQ(figures("program,seconds\nLAMMPS (2 Aug 2023),2\nOSU Latency Test,3\nbusbw,4\n").size(),
            3);
}

TEST(KokkosTools, TheKernelTimerGivesTheSameInEachForm) {
  const Figures expected = {{"total", "4 s"},
                            {"all kernels", "3 s"},
                            {"region/step", "3.5 s"},
                            {"kernel/pair force", "2.999 s"},
                            {"kernel/Kokkos::View::initialization [x]", "0.001 s"}};
  EXPECT_EQ(figures(sample("kernel-timer.txt")), expected);
  EXPECT_EQ(figures(replace_all(sample("kernel-timer.txt"), "2.999000 10 0.299900 ",
                                ",  2.99900,  10,  0.29990,")),
            expected);
  EXPECT_EQ(figures(sample("kernel-timer.json")), expected);
}

TEST(KokkosTools, TheStackIsSummedByLabel) {
  const std::string log = sample("space-time-stack.txt");
  EXPECT_EQ(figures(log), (Figures{{"total", "4.25 s"},
                                   {"region/step", "3.5 s"},
                                   {"kernel/3 body force", "2 s"},
                                   {"kernel/norm", "1 s"},
                                   {R"(copy/"x"="x_mirror" (HOST->CUDA))", "0.5 s"}}));
  EXPECT_EQ(
      figures(replace_all(log, "norm [reduce]", "3 body force [for]")).at("kernel/3 body force"),
      "3 s");
}

TEST(Profiles, TriflesMayChangeOrGoWhileTheTotalIsThere) {
  const std::string log = sample("kernel-timer.txt");
  EXPECT_EQ(verdict_between(log, replace_all(log, "0.001000 1", "0.003000 1")), Verdict::same);
  EXPECT_EQ(verdict_between(log, replace_all(log, "0.001000 1", "0.300000 1")), Verdict::slower);
  EXPECT_EQ(verdict_between(log, replace_all(log, "initialization", "fill")), Verdict::same);
  const std::string table = sample("nsys.csv");
  EXPECT_EQ(verdict_between(table, table.substr(0, table.find("25.0"))), Verdict::failed);
}

TEST(Trilinos, TimersAreNamedByTheirPaths) {
  EXPECT_EQ(figures(sample("stacked-timer.txt")),
            (Figures{{"timer/Driver", "8.5 s"},
                     {"timer/Driver/Belos: Solve", "6.25 s"},
                     {"timer/Driver/Belos: Solve/Apply (level=0)", "4.125 s"},
                     {"timer/Driver/Apply (level=0)", "1.5 s"}}));
  EXPECT_EQ(figures("2.5   [1] Driver:\n2 - 80% [3] |   Solve:\n0.5 - 20%   |   Remainder:\n"),
            (Figures{{"timer/Driver", "2.5 s"}, {"timer/Driver/Solve", "2 s"}}));
  const std::string xml = sample("watchr.xml");
  EXPECT_EQ(figures(xml),
            (Figures{{"timer/Driver", "8.5 s"}, {"timer/Driver/Solve <a&b>", "6.25 s"}}));
  expect_refusals({{xml.substr(0, xml.find("</timing>")), "the XML is cut off"},
                   {replace_all(xml, "6.25", "6,25"), "x:5: the value of the timing"}});
}

TEST(Nvbench, EachFormGivesTheGpusTimeAndItsNoise) {
  const std::string name = "nvbench/copy/T=F32 Elements=2^10";
  for (const char* file : {"nvbench.json", "nvbench.csv", "nvbench.txt"}) {
    const CaseRun first = reported(sample(file)).cases.at(0);
    EXPECT_EQ(first.name, name);
    EXPECT_DOUBLE_EQ(first.repeats.at(0), 0.002);
    EXPECT_DOUBLE_EQ(first.spread, 0.01);
  }
  EXPECT_EQ(figures(sample("nvbench.json")).at("nvbench/copy/T=F64 Elements=2^10"), "skipped");
  EXPECT_EQ(figures(sample("nvbench.csv")).at("nvbench/scan/Block=128"), "0.004 s");
}

TEST(Hyperfine, ACommandThatFailedIsNoFigure) {
  EXPECT_EQ(figures(sample("hyperfine.json")),
            (Figures{{"./app 1", "0.5 s"}, {"./app 2", "failed"}}));
  EXPECT_EQ(figures(sample("hyperfine.csv")),
            (Figures{{"./app 1", "0.5 s"}, {"./app 2,3", "0.75 s"}}));
  expect_refusals(
      {{replace_all(sample("hyperfine.json"), "0.5,", "\"x\","), "not as its tool writes it"}});
}

TEST(ReFrame, ALogsLastDayCounts) {
  const std::string log = sample("reframe.log");
  EXPECT_EQ(figures(log), (Figures{{"reframe/stream %n=8/bw", "450.25 MB/s"},
                                   {"reframe/stream %n=8/score", "6 points"}}));
  expect_refusals(
      {{replace_all(log, "2026-03-04T10:00:00", "04/03/2026"), "x:3: the date '04/03/2026'"}});
  EXPECT_TRUE(reported(log).cases.at(1).series.workload.unit->more_is_better);
  EXPECT_EQ(figures(replace_all(log, "-0.1", "None")).at("reframe/stream %n=8/score"), "failed");
  EXPECT_EQ(figures("2021-03-04T10:00:00|reframe 3.5.0|Stream on alpha:cpu using "
                    "gnu|jobid=12|triad=450.5|ref=0 (l=null, u=null)|MB/s\n"),
            (Figures{{"reframe/Stream/triad", "450.5 MB/s"}}));
  EXPECT_EQ(figures("job_completion_time,display_name,perf_var,perf_value,perf_unit\n2026-03-04T10:"
                    "00:00,a,solve,2.5,s\n"),
            (Figures{{"reframe/a/solve", "2.5 s"}}));
}

TEST(GpuProfilers, GiveEachKernelsTotalTime) {
  for (const char* file : {"nsys.txt", "nsys.csv", "rocprof.csv"}) {
    EXPECT_EQ(figures(sample(file)), (Figures{{"all kernels", "0.004 s"},
                                              {"kernel/void gemm<float, 4>(int)", "0.003 s"},
                                              {"kernel/copy", "0.001 s"}}))
        << file;
  }
  EXPECT_EQ(figures(replace_all(sample("nsys.txt"), "(ns)", "(us)")).at("kernel/copy"), "1 s");
  EXPECT_EQ(figures(sample("rocprof.csv") + "Total,20,4000000,,100\n"),
            figures(sample("rocprof.csv")));
  expect_refusals({{replace_all(sample("nsys.csv"), "1000000", ""),
                    "x:3: there is no number under Total Time"}});
  EXPECT_EQ(figures(sample("rocprof.txt")), (Figures{{"kernel/copy", "0.001 s"}}));
}

TEST(BabelStream, PrecisionsAreApartAndAWrongAnswerFails) {
  const std::string log = sample("babelstream.txt");
  EXPECT_EQ(verdict_between(log, sample("babelstream.csv")), Verdict::same);
  EXPECT_EQ(verdict_between(log, replace_all(log, "120000.500", "60000.250")), Verdict::slower);
  EXPECT_EQ(
      figures(log + replace_all(log, "double", "float")).at("babelstream/Copy/precision:float"),
      "100000 MBytes/sec");
  EXPECT_EQ(
      verdict_between(log, replace_all(log, "Function", "Validation failed on a[].\nFunction")),
      Verdict::failed);
}

}  // namespace
}  // namespace lockstep::test
