#include <gmock/gmock.h>

#include "gpu/catalog.hpp"
#include "gpu/signature.hpp"
#include "helpers/compiled_kernel.hpp"
#include "stats/kernel_resources.hpp"

namespace lockstep::resources {
namespace {

using test::compiled;
using test::described;
using test::launched;

std::string name_of(const std::string& symbol) {
  return parse_signature(symbol, "a.cpp").name;
}

TEST(KernelNames, DoNotDependOnKokkosWrappers) {
  const std::string policy = "Kokkos::RangePolicy<Kokkos::Cuda>";
  const std::string functor = "md::(anonymous namespace)::Energy";
  const std::vector<std::string> wrappings = {
      functor, "Kokkos::Impl::CudaFunctorAdapter<" + functor + ", " + policy + ", double, void>",
      "Kokkos::Impl::CombinedFunctorReducer<" + functor +
          ", Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::REDUCE, " +
          policy + ", " + functor + ", double>::Reducer, void>",
      "Kokkos::Impl::YetToCome<Kokkos::Impl::Another<" + functor + ", (Kokkos::Mode)1>, 3>"};
  const std::string rest = ", " + policy + ", Kokkos::Cuda>";
  for (const std::string& wrapped : wrappings) {
    const std::string driver = ("ParallelReduce<" + wrapped).append(rest);
    EXPECT_EQ(name_of(launched(driver)), "md::Energy/reduce");
    EXPECT_EQ(name_of(launched(driver, ", 1024u, 1u")), "md::Energy/reduce");
  }
  EXPECT_EQ(name_of(launched("ParallelFor<F, Kokkos::MDRangePolicy<Kokkos::Rank<2u, "
                             "(Kokkos::Iterate)0, (Kokkos::Iterate)0> >, Kokkos::Cuda>")),
            name_of(launched("ParallelForMDRange<F, true, Kokkos::MDRangePolicy<Kokkos::Rank<2u, "
                             "(Kokkos::Iterate)0, (Kokkos::Iterate)0> > >")));
  EXPECT_EQ(name_of(launched("ParallelFor<Axpy<Kokkos::View<double*, Kokkos::LayoutLeft, "
                             "Kokkos::Experimental::EmptyViewHooks>, 2>, " +
                             policy + ">")),
            "Axpy<Kokkos::View<double*>, 2>");
  EXPECT_EQ(name_of(launched("ParallelFor<Kokkos::Impl::ViewFill<Kokkos::View<md::Atom*>, 1>, " +
                             policy + ">")),
            "Kokkos::Impl::ViewFill");
}

TEST(KernelNames, SayWhatTheSourceAskedFor) {
  EXPECT_EQ(name_of(launched("ParallelFor<Pair<Kokkos::Cuda>, Kokkos::TeamPolicy<Kokkos::Cuda, "
                             "TagCompute<1, 0>, Kokkos::LaunchBounds<256u, 3u>, long, "
                             "Kokkos::Experimental::DesiredOccupancy>, Kokkos::Cuda>",
                             ", 256u, 3u")),
            "Pair<Kokkos::Cuda>/tag:TagCompute<1, 0>/team/bounds:256x3/occupancy");
  EXPECT_EQ(name_of(launched("ParallelScan<Grid::operator<<(std::vector<int> const&) const::"
                             "{lambda(int, int&, bool)#2}, Kokkos::RangePolicy<>, Kokkos::Cuda>")),
            "Grid::operator::lambda#2/scan");
  EXPECT_EQ(name_of("void fft<float, 8>(float*, int (*)(int))"), "fft<float, 8>");
  EXPECT_EQ(without_bounds("F/bounds:256x3/occupancy"), "F/occupancy");
}

TEST(KernelNames, ComeFromAnyCutOfASymbol) {
  const std::string symbol = launched(
      "ParallelFor<f(int)::{lambda(int)#1}, Kokkos::RangePolicy<"
      "Kokkos::View<int>, Kokkos::LaunchBounds<64u, 1u> > >");
  for (std::size_t size = 0; size < symbol.size(); ++size) {
    EXPECT_NO_THROW(name_of(symbol.substr(0, size))) << size;
  }
}

TEST(BlockSize, FollowsEachKokkos) {
  EXPECT_EQ(described(compiled(32), 30401).block_size, 64);
  EXPECT_EQ(described(compiled(32), 30500).block_size, 128);
  // 92 registers round up to 96, which leaves 20 warps. Kokkos 3 counts on 22.
  EXPECT_EQ(described(compiled(92), 30701).block_size, 352);
  EXPECT_DOUBLE_EQ(described(compiled(92), 30701).occupancy, 11.0 / 64);
  EXPECT_EQ(described(compiled(92)).block_size, 128);
  EXPECT_DOUBLE_EQ(described(compiled(92)).occupancy, 20.0 / 64);

  EXPECT_EQ(described(compiled(32, "For", "", {64, 1})).block_size, 64);
  EXPECT_EQ(described(compiled(32, "For", "", {32, 64})).block_size, 0);
  EXPECT_EQ(described(compiled(32, "Reduce")).block_size, 256);
  EXPECT_EQ(described(compiled(32, "Reduce", "", {192, 1})).block_size, 128);
  EXPECT_EQ(described(compiled(32, "Scan")).block_size, 128);
}

TEST(RegisterCap, IsImposedOnlyBeyondWhatWasAsked) {
  const KernelResources imposed = described(compiled(64, "For", "", {1024, 1}));
  EXPECT_EQ(imposed.register_cap, 64);
  EXPECT_EQ(imposed.cap_imposed_by, "launch bounds 1024x1");

  const std::string asks = "Kokkos::LaunchBounds<256u, 3u>";
  EXPECT_EQ(described(compiled(64, "For", asks, {256, 3})).register_cap, 80);
  EXPECT_EQ(described(compiled(64, "For", asks, {256, 3})).cap_imposed_by, "");
  EXPECT_EQ(described(compiled(64, "For", asks, {256, 4})).cap_imposed_by, "launch bounds 256x4");
  EXPECT_EQ(described(compiled(64, "For", "", {256, 1})).register_cap, std::nullopt);
}

KernelResources kernel(const std::string& name, int registers = 40, int spills = 0) {
  KernelResources made;
  made.name = name;
  made.arch = "sm_90";
  made.registers = registers;
  made.spill_store_bytes = spills;
  made.block_size = registers > 40 ? 128 : 256;
  return made;
}

Verdict verdict(const KernelResources& before, const KernelResources& after,
                const ResourceLimits& limits = {}) {
  return judge({before}, {after}, limits).at(0).verdict;
}

TEST(ResourceVerdicts, SpillsAndImposedCapsAreSlower) {
  EXPECT_EQ(verdict(kernel("F"), kernel("F", 40, 4)), Verdict::slower);
  EXPECT_EQ(verdict(kernel("F", 40, 76), kernel("F", 40, 200)), Verdict::slower);
  EXPECT_EQ(verdict(kernel("F", 40, 76), kernel("F", 40, 84), {8, {}, {}}), Verdict::same);
  EXPECT_EQ(verdict(kernel("F", 40, 76), kernel("F", 40, 0)), Verdict::faster);

  const KernelResources free = described(compiled(20));
  const KernelResources capped = described(compiled(20, "For", "", {1024, 1}));
  EXPECT_EQ(verdict(free, capped), Verdict::slower);
  EXPECT_EQ(verdict(capped, capped), Verdict::same);
  EXPECT_EQ(
      verdict(free, described(compiled(20, "For", "Kokkos::LaunchBounds<1024u, 1u>", {1024, 1}))),
      Verdict::same);
}

TEST(ResourceVerdicts, OtherChangesNeedALimit) {
  EXPECT_EQ(verdict(kernel("F", 40), kernel("F", 42)), Verdict::same);
  EXPECT_EQ(verdict(kernel("F", 40), kernel("F", 42), {0, 2, 128}), Verdict::same);
  EXPECT_EQ(verdict(kernel("F", 40), kernel("F", 42), {0, 1, {}}), Verdict::slower);
  EXPECT_EQ(verdict(kernel("F", 40), kernel("F", 42), {0, {}, 0}), Verdict::slower);
  EXPECT_EQ(verdict(kernel("F", 42), kernel("F", 40), {0, 0, {}}), Verdict::same);
}

TEST(ResourceVerdicts, NoKernelLeavesTheGateUnnoticed) {
  EXPECT_EQ(verdict(kernel("F"), kernel("F/bounds:1024x1", 40, 8)), Verdict::slower);
  EXPECT_EQ(verdict(kernel("F"), kernel("G")), Verdict::failed);
  EXPECT_EQ(verdict(kernel("Kokkos::Impl::ViewFill"), kernel("G")), Verdict::new_case);
}

TEST(ResourceVerdicts, NeverPassATimedRunThatMeasuredNothing) {
  Comparison comparison;
  add_to_timed(comparison, {{kernel("F"), kernel("G")}, {}, {}}, {{kernel("F")}, {}, {}}, {});
  EXPECT_EQ(comparison.cases.size(), 2);
  EXPECT_EQ(overall_verdict(comparison), Verdict::skipped);
}

TEST(Libraries, AUsersIsNotTakenForAVendorsByItsFirstLetters) {
  for (const char* own :
       {"libhipace.so", "librocket.so", "libnve.so", "libcuda_pair.so", "libucsd.so"}) {
    EXPECT_FALSE(resources::is_vendors(own)) << own;
  }
  for (const char* theirs :
       {"libhipblas.so.2", "librocblas.so.4", "libcudart.so.13", "libuct_cuda.so.0"}) {
    EXPECT_TRUE(resources::is_vendors(theirs)) << theirs;
  }
}

}  // namespace
}  // namespace lockstep::resources
