#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "helpers/scratch.hpp"
#include "stats/sequential.hpp"
#include "study/doctor.hpp"
#include "worker/machine/this_process.hpp"

namespace lockstep {
namespace {

class Ailments : public ::testing::Test {
 protected:
  std::vector<std::string> kinds(const std::vector<std::vector<int>>& cpus, int threads,
                                 const Properties& software = {}) const {
    Side side;
    side.cpus = cpus;
    side.hosts.assign(cpus.size(), host_name());
    side.fingerprint.shape.threads = threads;
    side.fingerprint.software = software;
    std::vector<std::string> all;
    for (const Diagnosis& each : diagnoses_of(side, root_.path())) all.push_back(each.kind);
    return all;
  }

  test::Scratch root_;
};

TEST_F(Ailments, EachIsFoundAndASoundSetUpHasNone) {
  using Kinds = std::vector<std::string>;
  const auto built_with = [](const char* flags) {
    return Properties{{"compiler", "GNU"}, {"compiler.flags", flags}};
  };
  EXPECT_EQ(kinds({{0}, {1}}, 1, built_with("-g -O3")), Kinds());
  EXPECT_EQ(kinds({{0}}, 4, {{"env.OMP_PROC_BIND", "spread"}}), Kinds());
  EXPECT_EQ(kinds({{0}, {1}}, 2), Kinds{"oversubscription"});
  EXPECT_EQ(kinds({{0, 1}, {0, 1}}, 1), Kinds{"pinning"});
  EXPECT_EQ(kinds({{0, 1}}, 2), Kinds{"pinning"});
  for (const char* flags : {"-g", "-O2 -O0", "-O2 -fsanitize=address"}) {
    EXPECT_EQ(kinds({{0}}, 1, built_with(flags)), Kinds{"build"});
  }
  EXPECT_EQ(kinds({{0}}, 1, {{"kokkos.options", "SERIAL DEBUG_BOUNDS_CHECK"}}), Kinds{"build"});
  root_.write("sys/devices/system/cpu/cpu1/cpufreq/scaling_governor", "powersave\n");
  root_.write("sys/fs/cgroup/cpu.max", "100000 100000\n");
  EXPECT_EQ(kinds({{0}}, 1), Kinds());
  EXPECT_EQ(kinds({{0}, {1}}, 1), (Kinds{"oversubscription", "governor"}));
}

TEST(Detectable, IsFoundAboutNineTimesInTen) {
  constexpr double noise = 0.02;
  const auto found = [&](double size) {
    std::mt19937 random(4);
    int count = 0;
    for (int trial = 0; trial < 300; ++trial) {
      std::vector<double> ratios(20);
      for (double& ratio : ratios) ratio = std::normal_distribution(size, noise)(random);
      count += stats::judge(ratios, {1e-3, 5}).verdict == Verdict::slower ? 1 : 0;
    }
    return count;
  };
  // Trimming widens the error of normal data by 7%, which the doctor's measured noise includes.
  const double size = std::log1p(stats::detectable_slowdown(1.07 * noise, 20, {1e-3, 5}).value());
  EXPECT_NEAR(found(size), 270, 24);
  EXPECT_LT(found(size / 2), 100);
  EXPECT_EQ(stats::detectable_slowdown(noise, 4, {1e-3, 5}), std::nullopt);
}

}  // namespace
}  // namespace lockstep
