#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

#include "base/symbols.hpp"
#include "explain/causes.hpp"
#include "explain/code_change.hpp"

namespace lockstep::explain {
namespace {

using ::testing::ElementsAre;

TEST(FunctionNames, AreShortened) {
  for (const auto& [whole, shortened] : std::map<std::string, std::string>{
           {"malloc", "malloc"},
           {"md::(anonymous namespace)::force(int, double const*) [clone .isra.0]", "md::force"},
           {"std::vector<int, std::allocator<int> > md::list<a::B<int>, 3>(std::pair<int, int>)",
            "md::list<a::B>"},
           {"Kokkos::Impl::ParallelFor<md::Force, Kokkos::RangePolicy<> >::execute() const",
            "Kokkos::Impl::ParallelFor<md::Force>::execute"},
           {"md::step(int)::{lambda(int)#1}::operator()(int) const",
            "md::step::{lambda#1}::operator()"},
           {"md::Vec::operator<(md::Vec const&) const", "md::Vec::operator<"},
           {"operator new(unsigned long)", "operator new"}}) {
    EXPECT_EQ(short_function_name(whole), shortened);
  }
}

Listing listing_at(std::uint64_t start, const std::vector<std::string>& instructions) {
  std::ostringstream text;
  std::uint64_t address = start;
  for (const std::string& each : instructions)
    text << std::hex << "  " << std::exchange(address, address + 4) << ":\t" << each << "\n";
  Listing listing = parse_disassembly(text.str(), start, address - start);
  weigh(listing, {});
  return listing;
}

TEST(MachineCode, ThatHasOnlyMovedIsIdentical) {
  const Listing before = listing_at(0x100, {"movsd  0x2e9(%rip),%xmm0   # 2008 <a+0x8>",
                                            "call   50 <exp@plt>", "jne    104 <f()+0x4>"});
  const Listing moved =
      listing_at(0x900, {"movsd  0x7a1(%rip),%xmm0   # 3010 <b>", "nopl   0x0(%rax)",
                         "call   70 <exp@plt>", "jne    908 <f()+0x8>"});
  const Listing other = listing_at(
      0x100, {"movsd  0x2e9(%rip),%xmm0", "call   50 <pow@plt>", "jne    104 <f()+0x4>"});
  EXPECT_EQ(compare_code({before, moved}, 1).kind, "identical");
  EXPECT_EQ(compare_code({before, other}, 1).phrase, "now calls pow");
}

TEST(MachineCode, SpillsAndLostVectorsAreNamedOnEitherArchitecture) {
  const Listing lean = listing_at(0, {"mulsd  %xmm1,%xmm0"});
  const Listing spilling = listing_at(0, {"movsd  %xmm2,0x8(%rsp)", "movsd  0x10(%rsp),%xmm1",
                                          "mulsd  %xmm1,%xmm0", "movsd  0x8(%rsp),%xmm2"});
  EXPECT_EQ(compare_code({lean, spilling}, 1).phrase,
            "spills more: its accesses to the stack went from 0 to 3");
  EXPECT_EQ(compare_code({spilling, lean}, 0).phrase,
            "spills less: its accesses to the stack went from 3 to 0");
  EXPECT_EQ(compare_code({listing_at(0, {"fmla\tv0.2d, v1.2d, v2.2d"}),
                          listing_at(0, {"fmadd\td0, d1, d2, d0"})},
                         1)
                .kind,
            "vectorization");
}

using Times = std::map<std::string, double>;  ///< By function.

class Attributions : public ::testing::Test {
 protected:
  LaunchProfile launch_of(const std::vector<Times>& threads) {
    LaunchProfile launch{0, 0, {{0, 1}}};
    for (int thread = 0; const Times& functions : threads) {
      double step = 0;
      for (const auto& [name, usual] : functions) {
        const double seconds = usual * std::exp(std::normal_distribution(0.0, 0.01)(random_));
        launch.ranks[0].samples.push_back({thread, seconds, {"", name}, {}, "", ""});
        step += seconds;
      }
      launch.mean = launch.typical = std::max(launch.mean, step);
      ++thread;
    }
    return launch;
  }

  /// The names of the causes, if the verdict's ratio is `ratio`.
  std::vector<std::string> causes(const std::vector<Times>& before, const std::vector<Times>& after,
                                  double ratio) {
    Profiles profiles;
    for (int i = 0; i < 16; ++i) profiles.launches.push_back({launch_of(before), launch_of(after)});
    const Breakdown breakdown = break_down(profiles, std::log(ratio));
    std::vector<std::string> names;
    for (const Contributor& each : attribute(breakdown, {ratio, {}, {}}).contributors)
      names.push_back(each.lead->activity.name);
    return names;
  }

  std::mt19937_64 random_{1};
};

TEST_F(Attributions, CostThatOnlyMovedIsNoCause) {
  EXPECT_THAT(
      causes({{{"f", 40}, {"g", 10}, {"h", 50}}}, {{{"f", 10}, {"g", 40}, {"h", 57}}}, 1.07),
      ElementsAre("h"));
  EXPECT_THAT(causes({{{"f", 50}, {"h", 50}}}, {{{"renamed", 50}, {"h", 57}}}, 1.07),
              ElementsAre("h"));
}

TEST_F(Attributions, SpinningBesideASerialPartIsNoCause) {
  const Times helper = {{"f", 100}, {"sched_yield", 10}};
  EXPECT_THAT(causes({{{"f", 100}}, {{"f", 100}}, {{"f", 100}}},
                     {{{"f", 100}, {"serial", 10}}, helper, helper}, 1.1),
              ElementsAre("serial"));
}

TEST_F(Attributions, NoiseIsSeldomACauseEvenAfterAFalseAlarm) {
  const Times same = {{"f", 50}, {"g", 30}, {"h", 20}};
  int named = 0;
  for (int trial = 0; trial < 200; ++trial) named += causes({same}, {same}, 1.02).empty() ? 0 : 1;
  EXPECT_LE(named, 10);
}

TEST_F(Attributions, AGpusKernelHasItsResourcesBesideItsTime) {
  const auto timed = [&](double force) {
    LaunchProfile launch = launch_of({{{"sched_yield", force + 1}}});
    launch.ranks[0].tallies = {{"kernel/md::force", {launch.mean - 1, 1}},
                               {"kernel/md::integrate", {1, 1}}};
    return launch;
  };
  Profiles profiles;
  profiles.by_label = true;
  for (int i = 0; i < 64; ++i) profiles.launches.push_back({timed(1), timed(1.5)});
  std::vector<Side> pair(2);
  for (Side& side : pair) {
    KernelResources& kernel = side.resources.kernels.emplace_back();
    kernel.name = "md::PairForce";
    kernel.arch = side.gpu_arch = "sm_90";
    kernel.registers = 86;
  }
  pair[1].resources.kernels[0].registers = 64;
  pair[1].resources.kernels[0].spill_store_bytes = 128;

  const Subject subject{"case", {1.25, {}, {}}, 0.02, 2.0};
  const Breakdown breakdown = break_down(profiles, std::log(1.25));
  Explanation explanation{{}, Profile()};
  describe(explanation, breakdown, attribute(breakdown, subject.ratio), subject, pair,
           Clock::now());
  ASSERT_EQ(explanation.causes.size(), 1);
  EXPECT_EQ(explanation.causes[0].name, "md::force");
  EXPECT_NEAR(explanation.causes[0].added.seconds, 0.5, 0.03);
  EXPECT_EQ(explanation.causes[0].detail,
            "registers went from 86 to 64, spills went from 0 B to 128 B");
}

}  // namespace
}  // namespace lockstep::explain
