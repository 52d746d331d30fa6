#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Files : public CommandTest {
 protected:
  /// An OSU bandwidth table, with so many MB/s for each byte of the size.
  void write_bandwidths(const std::string& file, double small, double large) const {
    std::string text = "# OSU MPI Bandwidth Test v7.4\n# Size  Bandwidth (MB/s)\n";
    for (const int size : {1, 2, 4, 8, 16, 32}) {
      text +=
          std::to_string(size) + "  " + std::to_string(size * (size < 16 ? small : large)) + "\n";
    }
    scratch_.write(file, text);
  }

  std::string stored(const std::string& size) const {
    return verdict("osu/bandwidth/bytes:" + size, "stored");
  }
};

TEST_F(Files, OneRunASideSaysWhatItAssumes) {
  write_bandwidths("old.txt", 4, 4);
  write_bandwidths("new.txt", 1, 3.6);
  EXPECT_THAT(lockstep("diff old.txt new.txt"),
              AllOf(Exits(1), Says("4.0 times slower up to 8 B"), Says("carries no noise estimate"),
                    Says("10% (sd)"), Says("a fixed cost of 750 ns for each message")));
  const auto found = row("osu/bandwidth/bytes:8", "stored");
  EXPECT_EQ(found["metric"], "bandwidth");
  EXPECT_EQ(found["unit"], "MB/s");
  EXPECT_EQ(found["old"], 32);
  EXPECT_EQ(found["new"], 8);
  EXPECT_EQ(stored("32"), "undecided");
  EXPECT_THAT(lockstep("diff old.txt new.txt --filter :32 --undecided-exit-code 0"),
              AllOf(Exits(3), Says("Not verified")));
  EXPECT_THAT(lockstep("diff old.txt new.txt --filter :32 --undecided-exit-code 0 --threshold 20%"),
              Exits(0));
  EXPECT_THAT(lockstep("diff old.txt new.txt --filter :32 --noise 1%"), Exits(1));
  EXPECT_THAT(sh("cat new.txt | $LOCKSTEP diff /dev/stdin old.txt --filter :8"), Exits(0));
}

TEST_F(Files, FoldersOfRunsGiveTheNoise) {
  for (const int run : {0, 1, 2, 3, 4}) {
    const double luck = 1 + 0.004 * run;
    write_bandwidths("old/" + std::to_string(run), 4 * luck, 4 * luck);
    write_bandwidths("new/" + std::to_string(run), 4 * luck, 3.5 * luck);
  }
  scratch_.write("new/job.err", "a warning\n");
  EXPECT_THAT(lockstep("diff old new"), AllOf(Exits(1), Says("learnt from 5 old and 5 new runs"),
                                              Says("new/job.err holds no results")));
  EXPECT_EQ(stored("8"), "same");
  EXPECT_EQ(stored("32"), "slower");
}

TEST_F(Files, ResultsAreRecordedAndChecked) {
  write_bandwidths("slow.txt", 3.3, 4);
  EXPECT_THAT(lockstep("check slow.txt"), AllOf(Exits(77), Says("record slow.txt")));
  for (const int run : {0, 1, 2, 3, 4, 5, 6}) {
    write_bandwidths("run.txt", 4 + 0.01 * run, 4 + 0.01 * run);
    ASSERT_THAT(lockstep(run == 0 ? "record run.txt" : "record run.txt --add"), Exits(0));
    if (run == 0) {
      EXPECT_THAT(lockstep("check slow.txt"), Exits(3));
    }
  }
  EXPECT_THAT(lockstep("record run.txt --add"), AllOf(Exits(2), Says("no new figure")));
  EXPECT_THAT(lockstep("check run.txt"), Exits(0));
  EXPECT_THAT(lockstep("check slow.txt"), AllOf(Exits(1), Says("learnt from 7 old")));
  EXPECT_THAT(lockstep("diff baselines/files--osu-results.json slow.txt"), Exits(1));
  EXPECT_THAT(lockstep("record run.txt --filter :8"), AllOf(Exits(2), Says("this would drop")));
}

TEST_F(Files, WhatWorkersWriteIsRead) {
  ASSERT_THAT(sh("$LOCKSTEP run $SCRIPTED --json old.json && "
                 "$LOCKSTEP run $SCRIPTED --env COST=2 --json new.json"),
              Exits(0));
  EXPECT_THAT(lockstep("diff old.json new.json"), Exits(1));
  EXPECT_NEAR(ratio("alpha", "stored"), 2, 1e-9);
  ASSERT_THAT(sh("export BENCHMARK_REPETITIONS=2 BENCHMARK_OUT=a.json; $SCRIPTED && "
                 "COST=3 $SCRIPTED --benchmark_out=b.csv --benchmark_out_format=csv"),
              Exits(0));
  EXPECT_THAT(lockstep("diff a.json b.csv"), Exits(1));
  EXPECT_NEAR(ratio("alpha", "stored"), 3, 1e-5);
  EXPECT_EQ(json()["cases"].size(), 2);
}

using TimedFiles = Files;

TEST_F(TimedFiles, WhatGoogleBenchmarkAndHyperfinePrintIsRead) {
  ASSERT_THAT(sh("$SCRIPTED --benchmark_out=a.json --benchmark_color=true > a.txt 2>&1 && COST=3 "
                 "$SCRIPTED > b.txt"),
              Exits(0));
  for (const char* old_file : {"a.json", "a.txt"}) {
    EXPECT_THAT(lockstep(std::string("diff ") + old_file + " b.txt"), Exits(1));
    EXPECT_NEAR(ratio("alpha", "stored"), 3, 0.01);
  }
  if (!sh("command -v hyperfine").output.ends_with("hyperfine\n"))
    GTEST_SKIP() << "hyperfine is not installed";
  ASSERT_THAT(sh("hyperfine --warmup 2 --runs 20 'sleep 0.02' --export-json h.json --export-csv "
                 "h.csv > h.txt"),
              Exits(0));
  for (const char* other : {"h.csv", "h.txt"}) {
    EXPECT_THAT(
        lockstep(std::string("diff h.json --undecided-exit-code 0 --threshold 25% ") + other),
        Exits(0));
    EXPECT_NEAR(ratio("sleep 0.02", "stored"), 1, 0.01);
  }
}

TEST_F(Files, MistakesAreNamed) {
  write_bandwidths("bw.txt", 1, 1);
  EXPECT_THAT(sh("head -n 5 bw.txt > short.txt; $LOCKSTEP diff bw.txt short.txt"),
              AllOf(Exits(4), Says("short.txt lacks this case")));
  scratch_.write("other.csv", "name,ms\na,1\n");
  ASSERT_THAT(sh("mkdir empty && truncate -s 2G huge"), Exits(0));
  for (const auto& [arguments, message] : std::map<std::string, std::string>{
           {"diff bw.txt other.csv", "no case in common"},
           {"diff bw.txt nothing", "cannot read nothing"},
           {"diff bw.txt empty", "has no file of results"},
           {"diff bw.txt huge", "over 1024 MiB"},
           {"diff bw.txt /dev/zero", "zero byte"},
           {"diff bw.txt bw.txt --filter nope", "lockstep list bw.txt"},
           {"diff $PLAIN $PLAIN", "lockstep compare"},
           {"compare bw.txt bw.txt", "lockstep diff"}}) {
    EXPECT_THAT(lockstep(arguments), AllOf(Exits(2), Says(message))) << arguments;
  }
}

}  // namespace
}  // namespace lockstep::test
