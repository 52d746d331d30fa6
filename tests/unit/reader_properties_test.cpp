#include <random>
#include <set>

#include "fuzz/every_reader.hpp"
#include "helpers/reading.hpp"
#include "helpers/saved_as.hpp"

namespace lockstep::test {
namespace {

const std::vector<std::string> log_samples = {"osu.txt", "imb.txt", "nccl.txt", "lammps.txt",
                                              "benchmark.json"};

TEST(ReaderProperties, HowAFileWasSavedChangesNothing) {
  std::vector<std::string> names = log_samples;
  names.insert(names.end(), {"table.csv", "result.json"});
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
    whole.insert("20 timesteps/s");  // Only its summary tells a minimisation.
    for (std::size_t size = 0; size < text.size(); ++size) {
      const std::string cut = text.substr(0, size);
      if (refusal(cut) != "no refusal") continue;
      for (const auto& [each, figure] : figures(cut)) {
        EXPECT_TRUE(whole.contains(figure)) << each << " is " << figure << " in:\n" << cut;
      }
    }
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
      {"results", "table.csv"},
      {"results", "result.json"},
      {"regex", "lammps.txt"},
      {"plan", "plan.toml"},
      {"tersoff", "potential.tersoff"},
      {"baseline", "../unit/baseline_format_4.json"},
      {"bisect", "../unit/bisect_state_format_1.json"},
      {"run", "../unit/run_format_1.json"},
      {"rules", "rules.toml"},
      {"report", "verdict.json"}};
  for (const std::string& name : log_samples) seeds.emplace_back("results", name);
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
