#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "model/quantities.hpp"
#include "store/baseline_json.hpp"

namespace lockstep {
namespace {

/// Written in format 1, and never to be edited: every later release must read it.
std::string format_1() {
  return read_file(SOURCE_DIR "/tests/unit/baseline_format_1.json").value();
}

/// Written in today's format, it has each field that it was read from, with the same value.
void expect_written_whole(const Baseline& baseline, const std::string& original) {
  const nlohmann::json written = nlohmann::json::parse(baseline_to_json(baseline));
  EXPECT_EQ(written.at("format_version"), baseline_format_version);
  EXPECT_NO_THROW(baseline_from_json(written.dump(), "file"));
  const nlohmann::json read = nlohmann::json::parse(original);
  for (const auto& field : read.items()) {
    if (field.key() == "format_version") continue;
    EXPECT_EQ(written.at(field.key()), field.value()) << field.key();
  }
}

TEST(BaselineJson, ReadsFormat1Whole) {
  const Baseline baseline = baseline_from_json(format_1(), "file");
  EXPECT_EQ(baseline.reason, "a \"quoted\" reason");
  EXPECT_EQ(baseline.recipe, (Recipe{"", "bin/worker", ".", {{"CMAKE_BUILD_TYPE", "Release"}}}));
  EXPECT_EQ(baseline.run.fingerprint.shape, (Shape{"OpenMP", 2, 4, 8}));
  EXPECT_THAT(baseline.run.case_names(), ::testing::ElementsAre("fast", "slow"));
  EXPECT_THAT(baseline.run.cases[0].repeats, ::testing::ElementsAre(1 / 2.5e6, 1 / 2.4e6));
  EXPECT_THAT(baseline.run.cases[1].repeats, ::testing::ElementsAre(8, 4));
  EXPECT_EQ(baseline.run.cases[0].series.workload.revision, 1);
  EXPECT_EQ(baseline.run.cases[1].series.workload.revision, 3);
  expect_written_whole(baseline, format_1());
}

/// Likewise.
std::string format_2() {
  return read_file(SOURCE_DIR "/tests/unit/baseline_format_2.json").value();
}

TEST(BaselineJson, ReadsFormat2Whole) {
  const Baseline baseline = baseline_from_json(format_2(), "file");
  EXPECT_EQ(baseline.run.resources.kernels.at(0),
            (KernelResources{"md::Force", "sm_90", 64, 200, 208, 96, 16, LaunchBounds{1024, 1}, 64,
                             "launch bounds 1024x1", "constant memory", 128, 0.5, "registers"}));
  EXPECT_EQ(baseline.run.resources.kernels.at(1).block_size, std::nullopt);
  expect_written_whole(baseline, format_2());
}

/// Likewise.
std::string format_3() {
  return read_file(SOURCE_DIR "/tests/unit/baseline_format_3.json").value();
}

TEST(BaselineJson, ReadsFormat3Whole) {
  const Baseline baseline = baseline_from_json(format_3(), "file");
  EXPECT_EQ(baseline.run.traffic, (Traffic{{"", "eth0", "Ethernet", true, true, 2048, 1024},
                                           {"", "mlx5_0", "InfiniBand", true, false, 133.5e9, 4},
                                           {"", "mlx5_1", "InfiniBand", false}}));
  expect_written_whole(baseline, format_3());
}

TEST(BaselineJson, ReadsFormat4Whole) {
  const std::string text = read_file(SOURCE_DIR "/tests/unit/baseline_format_4.json").value();
  const Baseline baseline = baseline_from_json(text, "file");
  const CaseRun& stored = baseline.run.cases.at(1);
  EXPECT_EQ(stored.series.workload.unit, (Unit{"bandwidth", "MB/s", true, 0.001, "s"}));
  EXPECT_DOUBLE_EQ(1 / stored.repeats.at(1), 2.5e6);  // Messages of 1000 bytes, at 2500 MB/s.
  EXPECT_EQ(stored.rounding_error, 1.4e-6);
  expect_written_whole(baseline, text);
}

TEST(BaselineJson, ReadsFormat5Whole) {
  const std::string text = read_file(SOURCE_DIR "/tests/unit/baseline_format_5.json").value();
  const Baseline baseline = baseline_from_json(text, "file");
  EXPECT_EQ(baseline.identity, (SideIdentity{{{"DB", "(hidden 3fa2)"}, {"UCX_TLS", "tcp"}},
                                             {{"libkokkoscore.a", "0123456789abcdef"}},
                                             {{"solver.cfg", "fedcba9876543210"}}}));
  expect_written_whole(baseline, text);
}

TEST(BaselineJson, ReadsWhatWindowsSaved) {
  const std::string saved = "\xEF\xBB\xBF" + replace_all(format_1(), "\n", "\r\n");
  expect_written_whole(baseline_from_json(saved, "file"), format_1());
}

TEST(BaselineJson, NamesEachKindOfDamage) {
  const auto with = [](const char* from, const char* to) {
    return replace_all(format_1(), from, to);
  };
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "line 1"},
      {"[]", "/format is missing"},
      {std::string(100000, '['), "nested too deeply"},
      {with("lockstep-baseline", "lockstep-result"), "other kind of file"},
      {with("  \"label\"", "<<<<<<< HEAD\n  \"label\""), "merge conflict"},
      {with("\"dirty\"", "\"muddy\""), "/source/dirty is missing"},
      {with("0.125", "\"0.125\""), "/cases/1/per_second/0 has the wrong type"},
      {with("0.125", "0"), "must hold positive numbers"},
      {with("0.125, 0.25", ""), "must hold positive numbers"},
      {with("\"slow\"", "\"fast\""), "fast is listed twice"},
      {replace_all(format_2(), ":200,", ":null,"), "/kernels/0/spill_store_bytes has the wrong"},
      {replace_all(format_2(), ":200,", ":-1,"), "must be a whole number"},
      {replace_all(format_2(), "[1024,1]", "[1024]"),
       "/kernels/0/launch_bounds must hold threads and blocks"},
      {replace_all(format_2(), "md::Sum/team", "md::Force"), "md::Force is listed twice"},
      {replace_all(format_3(), "2048.0", "-1"),
       "/adapters/0/sent must be a whole number, 0 or more"},
      {replace_all(format_3(), "mlx5_1", "mlx5_0"), "mlx5_0 is listed twice"},
      {with("0123456789abcdef\"", "../../elsewhere\""), "/worker/id"}};
  for (const auto& [text, fault] : faults) {
    try {
      baseline_from_json(text, "the.json");
      ADD_FAILURE() << "accepted despite: " << fault;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ExitCode::usage);
      EXPECT_THAT(error.what(), ::testing::HasSubstr("the.json is damaged"));
      EXPECT_THAT(error.what(), ::testing::HasSubstr(fault));
    }
  }
}

TEST(BaselineJson, RefusesEveryTruncation) {
  const std::string whole = trim(format_1());
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(baseline_from_json(whole.substr(0, size), "file"), Error) << size;
  }
}

TEST(Quantities, AreReadAsTyped) {
  EXPECT_DOUBLE_EQ(parse_percentage("", "0.5%"), 0.005);
  EXPECT_DOUBLE_EQ(parse_duration("", "250ms"), 0.25);
  EXPECT_DOUBLE_EQ(parse_duration("", "1.5m"), 90);
  EXPECT_DOUBLE_EQ(parse_duration("", "30"), 30);
  EXPECT_DOUBLE_EQ(parse_memory_limit("", "10%").fraction, 0.1);
  EXPECT_DOUBLE_EQ(parse_memory_limit("", "64MiB").bytes, 64 << 20);
  EXPECT_THAT(parse_words("", R"( srun  -x 'a b'"c" d\ e '')"),
              ::testing::ElementsAre("srun", "-x", "a bc", "d e", ""));
}

TEST(Quantities, AreNotGuessedAt) {
  for (const char* text : {"2", "0.02", "%", "-1%", "0%", "1,5%", "nan%", "inf%"}) {
    EXPECT_THROW(parse_percentage("", text), Error) << text;
  }
  for (const char* text : {"", "s", "-5s", "1w", "1e30h"}) {
    EXPECT_THROW(parse_duration("", text), Error) << text;
  }
  for (const char* text : {"", "64", "64M", "-1MB", "0%"}) {
    EXPECT_THROW(parse_memory_limit("", text), Error) << text;
  }
  EXPECT_THROW(parse_words("", "mpirun 'oops"), Error);
}

}  // namespace
}  // namespace lockstep
