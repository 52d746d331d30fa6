// Other people's files, from the folder that LOCKSTEP_RESULT_SAMPLES names. Its SOURCES.tsv gives a
// value for each.

#include <ranges>

#include "helpers/reading.hpp"
#include "stats/compare.hpp"

namespace lockstep::test {
namespace {

class ResultSamples : public ::testing::Test {
 protected:
  void SetUp() override {
    if (folder_.empty()) GTEST_SKIP() << "LOCKSTEP_RESULT_SAMPLES is not set";
  }

  lockstep::Run read(const std::string& file) const {
    return readers::read_results(folder_ / file, {});
  }

  std::vector<std::pair<std::int64_t, std::int64_t>> slower_sizes(const std::string& before,
                                                                  const std::string& after) const {
    std::vector<std::pair<std::int64_t, std::int64_t>> sizes;
    const Comparison comparison = judge::compare_separate_runs(read(before), read(after), {});
    for (const SizeRange& range : comparison.curves.at(0).ranges) {
      if (range.verdict == Verdict::slower) sizes.emplace_back(range.from, range.to);
    }
    return sizes;
  }

  fs::path folder_ = RESULT_SAMPLES;
};

/// How the name of the case with the listed value ends, and the attribute if it is not the figure.
std::pair<std::string, std::string> spot_of(const std::string& file, const std::string& key) {
  const std::map<std::string, std::pair<std::string, std::string>> special = {
      {"osu/cuda_dd", {"osu/cuda-latency/buffers:dd/bytes:8", ""}},
      {"osu/mixed", {"osu/latency/bytes:8", ""}},
      {"osu/barrier", {"osu/barrier-latency", ""}},
      {"imb/biband", {"ranks:8/bytes:4194304", ""}},
      {"nccl/allgather", {"out-of-place/bytes:8589934592", "busbw (GB/s)"}},
      {"nccl/v2", {"sendrecv/ranks:2/double/sum/out-of-place/bytes:17179869184", ""}},
      {"lammps/tersoff", {"run:1/atoms:32000", "loop time (s)"}},
      {"lammps/minimize", {"run:5/atoms:512", ""}},
      {"lammps/lj", {"run:2/atoms:8141", ""}},
      {"lammps/", {"", ""}}};
  for (const auto& [start, spot] : special | std::views::reverse) {
    if (file.starts_with(start)) return spot;
  }
  if (file.starts_with("gbench/")) return {split(key, ' ').front(), ""};
  return {"bytes:" + split(key.substr(key.rfind('=') + 1), ' ').front(), ""};
}

TEST_F(ResultSamples, EachGivesItsListedValueOrRefusal) {
  const std::vector<std::string> lines = split(read_file(folder_ / "SOURCES.tsv").value(), '\n');
  ASSERT_GT(lines.size(), 30);
  for (const std::string& line : lines | std::views::drop(1)) {
    const std::vector<std::string> fields = split(line, '\t');
    const std::string& value = fields.at(5);
    SCOPED_TRACE(fields[0]);
    if (value.starts_with("must be refused: ")) {
      EXPECT_THAT(refusal(read_file(folder_ / fields[0]).value()),
                  ::testing::HasSubstr(value.substr(value.find(':') + 2)));
      continue;
    }
    const auto spot = spot_of(fields[0], fields[4]);
    const std::vector<CaseRun> cases = read(fields[0]).cases;
    const auto found = std::ranges::find_if(
        cases, [&](const CaseRun& each) { return each.name.ends_with(spot.first); });
    ASSERT_NE(found, cases.end());
    const Workload& workload = found->series.workload;
    const double figure = spot.second.empty() ? workload.unit->figure(stats::median(found->repeats))
                                              : std::stod(workload.attributes.at(spot.second));
    EXPECT_NEAR(figure / std::stod(value), 1, 1e-12);
  }
}

TEST_F(ResultSamples, TheIncidentsAreSlowerOverTheirRanges) {
  EXPECT_THAT(slower_sizes("osu/driver580_bibw_cuda_support_off.txt",
                           "osu/driver580_bibw_cuda_support_on.txt"),
              ::testing::ElementsAre(std::pair(1, 128 << 10)));
  EXPECT_THAT(slower_sizes("osu/han_allreduce_tuned.txt", "osu/han_allreduce_han.txt"),
              ::testing::ElementsAre(std::pair(256 << 10, 1 << 20)));
}

TEST_F(ResultSamples, ARealPairWithNoChangeIsNotSlowerEitherWay) {
  const lockstep::Run first = read("gbench/kokkos_ci_openmp_8ca8306.json");
  const lockstep::Run second = read("gbench/kokkos_ci_openmp_97e2f9a.json");
  EXPECT_EQ(overall_verdict(judge::compare_separate_runs(first, second, {})), Verdict::undecided);
  EXPECT_EQ(overall_verdict(judge::compare_separate_runs(second, first, {})), Verdict::undecided);
}

}  // namespace
}  // namespace lockstep::test
