#include <random>
#include <set>

#include "fuzz/every_reader.hpp"
#include "helpers/reading.hpp"
#include "helpers/saved_as.hpp"

namespace lockstep::test {
namespace {

const std::vector<std::string> log_samples = {
    "osu.txt",           "imb.txt",           "nccl.txt",
    "lammps.txt",        "benchmark.json",    "benchmark-console.txt",
    "kernel-timer.txt",  "kernel-timer.json", "space-time-stack.txt",
    "stacked-timer.txt", "watchr.xml",        "nvbench.json",
    "nvbench.txt",       "hyperfine.json",    "nsys.txt",
    "rocprof.txt",       "babelstream.txt",   "sparta.txt"};
const std::vector<std::string> table_samples = {"table.csv",      "nvbench.csv", "hyperfine.csv",
                                                "reframe.log",    "nsys.csv",    "rocprof.csv",
                                                "babelstream.csv"};

TEST(ReaderProperties, HowAFileWasSavedChangesNothing) {
  std::vector<std::string> names = log_samples;
  names.insert(names.end(), table_samples.begin(), table_samples.end());
  names.emplace_back("result.json");
  for (const std::string& name : names) {
    const std::string text = sample(name);
    const std::string windows = replace_all(text, "\n", "\r\n");
    for (const std::string& saved :
         {windows, "\xEF\xBB\xBF" + windows, as_utf16(windows), as_utf16(text, true),
          replace_all(text, "\n", "\r"), text.substr(0, text.size() - 1),
          replace_all(text, "\n", "\x1B(B\x1B[m\n\x1B[1;32m"), replace_all(text, "  ", "\xC2\xA0 "),
          "I get, sadly:\n\n  ```text\n" + with_prefix("    ", text) + "\n  ```\nWhy?\n"}) {
      EXPECT_EQ(figures(saved), figures(text)) << saved;
    }
  }
}

TEST(ReaderProperties, LaunchersPrefixesChangeNothing) {
  for (const std::string& name : log_samples) {
    for (const char* prefix :
         {"[1,0]<stdout>:", "[prterun-a-1@1,0]<stdout>: ", "[0] ",
          " 0: ", "node7: ", "x1c0s1 0: ", "> ", "2024-01-01T10:00:00.1234567Z 12: "}) {
      const std::string text = sample(name);
      EXPECT_EQ(figures(with_prefix(prefix, text)), figures(text)) << name << " " << prefix;
    }
  }
}

TEST(ReaderProperties, ACutNeverChangesAFigure) {
  for (const std::string& name : log_samples) {
    const std::string text = sample(name);
    std::set<std::string> whole;
    for (const auto& each : figures(text)) whole.insert(each.second);
    whole.insert("failed");
    whole.insert("20 timesteps/s");  // Only its summary tells a minimisation.
    for (std::size_t size = 0; size < text.size(); ++size) {
      const std::string cut = text.substr(0, size);
      if (refusal(cut) != "no refusal") continue;
      for (const auto& [each, figure] : figures(cut)) {
        // Of a case's repetitions, a cut may leave the first.
        if (each.starts_with("solve/")) continue;
        EXPECT_TRUE(whole.contains(figure)) << each << " is " << figure << " in:\n" << cut;
      }
    }
  }
}

TEST(ReaderProperties, OtherOutputBetweenTheLinesChangesNothingOrIsRefused) {
  const std::vector<std::string> remarks = {
      "srun: Job 12 step creation temporarily disabled, retrying",
      "[node7:123] 3 more processes have sent help message", "# HOST: allocated 8 bytes at 0x55ec",
      "Kokkos::Cuda::initialize WARNING: running kernels compiled for 7.0"};
  std::mt19937 random(1);
  for (const std::string& name : log_samples) {
    if (!name.ends_with(".txt")) continue;
    for (int trial = 0; trial < 100; ++trial) {
      std::string text = sample(name);
      text.insert(text.find('\n', random() % text.size()) + 1,
                  remarks[random() % remarks.size()] + "\n");
      if (refusal(text) != "no refusal") continue;
      ASSERT_EQ(figures(text), figures(sample(name))) << text;
    }
  }
}

TEST(ReaderProperties, FormatsInOneJobsOutputDoNotDisturbEachOther) {
  std::vector<std::string> names = {"osu.txt",
                                    "imb.txt",
                                    "nccl.txt",
                                    "lammps.txt",
                                    "benchmark-console.txt",
                                    "space-time-stack.txt",
                                    "stacked-timer.txt",
                                    "watchr.xml",
                                    "nvbench.txt",
                                    "nsys.txt",
                                    "babelstream.txt",
                                    "sparta.txt"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::ranges::shuffle(names, random);
    Figures expected = figures(sample(names[0]));
    Figures second = figures(sample(names[1]));
    expected.merge(second);
    if (!second.empty()) continue;  // They have a case in common.
    const std::string text = sample(names[0]) + sample(names[1]);
    ASSERT_EQ(refusal(text), "no refusal") << text;
    ASSERT_EQ(figures(text), expected) << text;
  }
}

std::string damaged(std::string text, std::mt19937& random) {
  const std::vector<std::string> pieces = {
      "\n", " ", "-", "0", ",", "\"", "#", "[", "{", "e999", "nan", "\xFF", "99999999999999999999",
      "."};
  for (auto edits = 1 + random() % 4; edits > 0 && !text.empty(); --edits) {
    const std::size_t place = random() % text.size();
    const auto kind = random() % 3;
    if (kind == 0) text.erase(place, random() % 20);
    if (kind == 1) text.insert(place, pieces[random() % pieces.size()]);
    if (kind == 2) text.insert(random() % text.size(), text.substr(place, random() % 80));
  }
  return text;
}

TEST(ReaderProperties, DamageIsReadOrRefusedAndNeverDiffersFromItself) {
  std::vector<std::pair<std::string, std::string>> seeds = {

      {"results", "result.json"},
      {"regex", "lammps.txt"},
      {"plan", "plan.toml"},
      {"tersoff", "potential.tersoff"},
      {"baseline", "../unit/baseline_format_4.json"},
      {"bisect", "../unit/bisect_state_format_1.json"},
      {"run", "../unit/run_format_1.json"},
      {"rules", "rules.toml"},
      {"report", "verdict.json"}};
  for (const auto* names : {&log_samples, &table_samples}) {
    for (const std::string& name : *names) seeds.emplace_back("results", name);
  }
  for (const char* name : {"reframe.log", "watchr.xml", "benchmark.json"})
    seeds.emplace_back("archive", name);
  std::mt19937 random(1);
  for (const auto& [reader, name] : seeds) {
    const std::string text = sample(name);
    for (int trial = 0; trial < 500; ++trial) {
      const std::string bytes = damaged(text, random);
      ASSERT_NO_THROW(feed(reader, bytes)) << bytes;
    }
  }
}

}  // namespace
}  // namespace lockstep::test
