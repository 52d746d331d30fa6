#include <random>

#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

using ::testing::ElementsAre;

class Archives : public CommandTest {
 protected:
  static std::string day(int number) {
    return "2026-03-" + std::string(number < 10 ? "0" : "") + std::to_string(number);
  }

  std::string noisy(double figure) {
    return std::to_string(figure * std::uniform_real_distribution(1.0, 1.01)(random_));
  }

  /// As Kokkos's benchmarks write it, on some node of a cluster.
  void write_night(const std::string& file, int night, const std::map<std::string, double>& times) {
    nlohmann::json rows;
    for (const auto& [name, time] : times)
      rows.push_back({{"name", name}, {"real_time", std::stod(noisy(time))}});
    const nlohmann::json context = {{"date", day(night) + "T10:00:00+00:00"},
                                    {"host_name", "x" + std::to_string(random_() % 5000)},
                                    {"num_cpus", 8},
                                    {"GIT_COMMIT_HASH", "abcde" + std::to_string(100 + night)},
                                    {"GIT_COMMIT_DESCRIPTION", "Change " + std::to_string(night)},
                                    {"Driver", night < 13 ? "1" : "2"}};
    scratch_.write(file, nlohmann::json{{"context", context}, {"benchmarks", rows}}.dump(1));
  }

  void write_table(const std::string& file, double milliseconds) {
    scratch_.write(file, "name,ms\nsolve," + noisy(milliseconds) + "\n");
  }

  /// "SUITE: RUNS runs, CHANGES" for each series.
  std::vector<std::string> series() const {
    std::vector<std::string> all;
    const nlohmann::json answer = json();
    for (const auto& machine : answer["machines"]) {
      all.push_back(machine["suite"].get<std::string>() + ": " +
                    counted(machine["runs"].size(), "run") + ", " +
                    counted(machine["changes"].size(), "change"));
    }
    return all;
  }

  std::mt19937 random_{1};
};

TEST_F(Archives, OneCommandNamesTheStepsAndWhatHasStopped) {
  for (int night = 1; night <= 15; ++night) {
    const std::string end = "_" + day(night) + "_T09-00-00.json";
    std::map<std::string, double> times = {{"norm", night < 13 ? 10 : 25},
                                           {"dot", night < 7 ? 50 : 30}};
    if (night < 10) times["gone"] = 5;
    write_night("all/alpha/blas" + end, night, times);
    write_night("all/beta/blas" + end, night, {{"norm", 100}});
    write_night("all/beta/svd" + end, night, {{"svd", 1}});
    if (night > 11)
      scratch_.write("all/beta/svd" + end, R"({"context": {"num_cpus": 8}, "benchmarks": [)");
    if (night < 6) write_night("all/beta/ode" + end, night, {{"ode", 1}});
    scratch_.write("all/beta/bsr" + end, "");
  }
  scratch_.write("all/README.md", "# Nightly runs\n");
  EXPECT_THAT(
      lockstep("history --add all"),
      AllOf(Exits(0), Says("Added 46 runs"), Says("19 files could not be used"),
            Says("between abcde112 (2026-03-12) and abcde113 (2026-03-13)"), Says("'Change 13'"),
            Says("Driver went from 1 to 2"), Says("slower: norm takes 1")));
  const auto found = series();
  EXPECT_THAT(found, ElementsAre("alpha/blas: 15 runs, 2 changes", "beta/blas: 15 runs, 0 changes",
                                 "beta/bsr: 0 runs, 0 changes", "beta/ode: 5 runs, 0 changes",
                                 "beta/svd: 11 runs, 0 changes"));
  std::vector<std::string> stopped;
  const nlohmann::json answer = json();
  for (const auto& machine : answer["machines"]) {
    for (const auto& each : machine["stopped"])
      stopped.push_back(each["cases"].dump() + each["missed"].dump() + " " +
                        each["reason"].get<std::string>());
  }
  EXPECT_THAT(
      stopped,
      ElementsAre(R"(["gone"]6 missing from its runs, or failing)", "[]15 the file is empty",
                  "[]10 no more files came, though others did", "[]4 the JSON is cut off"));

  ASSERT_THAT(sh("cp -r all copy && sed -i 's/$/\r/' copy/alpha/*"), Exits(0));
  EXPECT_THAT(lockstep("history --add copy/beta all/alpha/* copy"), Says("Added 0 runs"));
  EXPECT_EQ(series(), found);
  EXPECT_THAT(sh("for file in $(ls -r all/*/blas*); do $LOCKSTEP history other --add $file; done; "
                 "$LOCKSTEP history other"),
              Says("between abcde112"));
}

TEST_F(Archives, PathsGiveWhatTheFilesDoNot) {
  for (int night = 1; night <= 9; ++night) {
    const std::string number = std::to_string(night);
    const double cost = night < 7 ? 1 : 2;
    write_table("by-folder/" + day(night) + "/alpha/out.csv", cost);
    write_table("by-folder/" + day(night) + "/beta/out.csv", 5);
    const std::string stamp = replace_all("_2026030N_fe12abN.csv", "N", number);
    write_table("flat/gcc" + stamp, cost);
    write_table("flat/clang" + stamp, 5);
    write_table("jobs/alpha/slurm-" + std::to_string(night + 5) + ".out", cost);
    write_table("jobs/beta/slurm-" + std::to_string(night + 50) + ".out", 5);
  }
  EXPECT_THAT(lockstep("history 1 --add by-folder"), Says("between 2026-03-06 and 2026-03-07"));
  EXPECT_THAT(series(), ElementsAre("alpha/out: 9 runs, 1 change", "beta/out: 9 runs, 0 changes"));
  EXPECT_THAT(lockstep("history 2 --add flat"), Says("between fe12ab6 (2026-03-06) and fe12ab7"));
  EXPECT_THAT(series(), ElementsAre("flat/clang: 9 runs, 0 changes", "flat/gcc: 9 runs, 1 change"));
  EXPECT_THAT(lockstep("history 3 --add jobs"), Says("18 files gave no date"));
  EXPECT_THAT(series(),
              ElementsAre("alpha/slurm-: 9 runs, 1 change", "beta/slurm-: 9 runs, 0 changes"));
  ASSERT_THAT(sh("touch jobs/*/*"), Exits(0));
  EXPECT_THAT(lockstep("history 3 --add jobs"), Says("Added 0 runs"));
}

TEST_F(Archives, ALogThatGrowsAddsOnlyItsNewRuns) {
  std::string log = "date,host,name,ms\n";
  for (int night = 1; night <= 9; ++night) {
    log += day(night) + ",node1,solve," + noisy(night < 7 ? 1 : 2) + "\n" + day(night) +
           ",node2,solve," + noisy(7) + "\n";
    scratch_.write("log.csv", log);
    ASSERT_THAT(lockstep("history --add log.csv"), Says("Added 2 runs"));
  }
  EXPECT_THAT(series(),
              ElementsAre("log on node1: 9 runs, 1 change", "log on node2: 9 runs, 0 changes"));
}

TEST_F(Archives, TheGateFailsOnceForEachNewStepOrStop) {
  for (int night = 1; night <= 12; ++night)
    write_night("old/blas_" + day(night) + ".json", night, {{"norm", night < 5 ? 5 : 10}});
  EXPECT_THAT(lockstep("history --add old --gate"), AllOf(Exits(0), Says("no new slowdown")));
  for (int night = 13; night <= 16; ++night) {
    write_night("build/out.json", night, {{"norm", 20}});
    EXPECT_THAT(lockstep("history --add build/out.json --gate"), Exits(night == 15 ? 1 : 0))
        << night;
    EXPECT_THAT(lockstep("history --gate"), Exits(night == 15 ? 1 : 0)) << night;
  }
  EXPECT_THAT(series(), ElementsAre("build/out: 16 runs, 2 changes"));

  for (int night = 17; night <= 22; ++night)
    write_night("late/blas_" + day(night) + ".json", night, {{"norm", 40}});
  EXPECT_THAT(lockstep("history --add late --gate"), Exits(1));
  scratch_.write("late/blas_" + day(23) + ".json", "");
  EXPECT_THAT(lockstep("history --add late --gate"),
              AllOf(Exits(4), Says("no longer gives results: the file is empty")));
  EXPECT_THAT(lockstep("history"), Exits(0));
}

TEST_F(Archives, MistakesAreNamed) {
  scratch_.write("notes/a.txt", "nothing\n");
  write_table("a.csv", 1);
  EXPECT_THAT(lockstep("history --add a.csv runs"),
              AllOf(Exits(2), Says("history DIR --add PATH")));
  EXPECT_THAT(lockstep("history --add notes"),
              AllOf(Exits(2), Says("notes/a.txt:1: there are no rows")));
  EXPECT_THAT(lockstep("history --add notes/a.txt"), AllOf(Exits(2), Says("in any known format")));
  for (const char* words : {"Added history/", "Added 0 runs"})
    EXPECT_THAT(lockstep("history --add ."), AllOf(Exits(0), Says(words), Says("1 run of 1 case")));
}

}  // namespace
}  // namespace lockstep::test
