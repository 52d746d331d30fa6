#include "report/curve.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "stats/curves.hpp"

namespace lockstep {
namespace {

using report::describe_ranges;
using report::explain;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using TimeBySize = std::function<double(double bytes)>;

/// 1 us for a message, and 10 GB/s.
double plain_wire(double bytes) {
  return 1e-6 + bytes / 1e10;
}

/// From 1 B to 4 MiB, with a threshold of 10%.
Curve curve_against_plain_wire(const TimeBySize& changed) {
  std::vector<Finding> rows;
  for (int bytes = 4 << 20; bytes > 0; bytes /= 2) {
    Finding& row = rows.emplace_back();
    row.name = "mpi/latency/bytes:" + std::to_string(bytes);
    row.old_seconds = plain_wire(bytes);
    row.new_seconds = changed(bytes);
    const double ratio = *row.new_seconds / *row.old_seconds;
    row.ratio = {ratio, ratio, ratio};
    row.verdict = ratio > 1.1 ? Verdict::slower : Verdict::same;
    if (ratio < 0.9) row.verdict = Verdict::faster;
    row.new_side.workload.attributes["iteration"] = "message";
  }
  return stats::curves_of(rows).at(0);
}

TEST(Sweeps, AreCasesThatDifferOnlyInSize) {
  const std::vector<Sweep> sweeps = sweeps_in(
      {"copy/512/threads:2", "copy/8/threads:2", "copy/64/threads:2", "copy/8/threads:4",
       "put/peers:2/bytes:1", "put/peers:2/bytes:2", "put/peers:2/bytes:4", "put/peers:3/bytes:1",
       "spin/threads:1", "spin/threads:2", "spin/threads:4", "pair/1", "pair/2"});
  ASSERT_EQ(sweeps.size(), 2);
  EXPECT_EQ(sweeps[0].name, "copy/threads:2");
  EXPECT_EQ(sweeps[0].points.back().name, "copy/512/threads:2");
  EXPECT_EQ(sweeps[1].name, "put/peers:2");
  EXPECT_EQ(sweeps[1].key, "bytes");
}

TEST(Curves, AnUnchangedOneHasNothingToExplain) {
  const Curve curve = curve_against_plain_wire(plain_wire);
  EXPECT_EQ(describe_ranges(curve), "same at every size");
  EXPECT_THAT(explain(curve), IsEmpty());
}

TEST(Curves, AFixedCostIsNamedWithItsSize) {
  const Curve curve =
      curve_against_plain_wire([](double bytes) { return plain_wire(bytes) + 2e-6; });
  EXPECT_EQ(describe_ranges(curve), "1.14 to 3.0 times slower up to 128 KiB, same elsewhere");
  EXPECT_THAT(
      explain(curve),
      ElementsAre("Up to 128 KiB, that looks like a fixed cost of 2.00 us for each message."));
}

TEST(Curves, AFixedCostIsFoundThroughNoise) {
  std::mt19937 random(1);
  std::normal_distribution noise(0.0, 0.05);
  for (int run = 0; run < 200; ++run) {
    const Curve curve = curve_against_plain_wire(
        [&](double bytes) { return (plain_wire(bytes) + 2e-6) * std::exp(noise(random)); });
    EXPECT_NEAR(curve.ranges.front().fixed_cost.value().seconds, 2e-6, 0.25 * 2e-6);
  }
}

TEST(Curves, LostBandwidthIsNotTakenForAFixedCost) {
  const Curve curve = curve_against_plain_wire([](double bytes) { return 1e-6 + bytes / 5e9; });
  EXPECT_THAT(explain(curve), ElementsAre("From 2 KiB, that looks like lost bandwidth: 9976 to "
                                          "4994 MB/s at 4 MiB."));
}

TEST(Curves, OneRangeMayHoldBoth) {
  const Curve curve = curve_against_plain_wire([](double bytes) { return 2 * plain_wire(bytes); });
  ASSERT_EQ(curve.ranges.size(), 1);
  EXPECT_NEAR(curve.ranges[0].fixed_cost.value().seconds, 1e-6, 0.1e-6);
  EXPECT_NEAR(curve.ranges[0].lost_rate.value().new_rate, 5e9, 0.1e9);
}

TEST(Curves, ALossAtOneSizeIsGivenNoCause) {
  const Curve curve = curve_against_plain_wire(
      [](double bytes) { return plain_wire(bytes) * (bytes == 4096 ? 2 : 1); });
  EXPECT_EQ(describe_ranges(curve), "2.0 times slower at 4 KiB, same elsewhere");
  EXPECT_THAT(explain(curve), IsEmpty());
}

TEST(Curves, AGainAndALossAreToldApart) {
  const Curve curve = curve_against_plain_wire(
      [](double bytes) { return plain_wire(bytes) * (bytes <= 128 << 10 ? 0.2 : 3); });
  EXPECT_EQ(describe_ranges(curve),
            "5.0 times faster up to 128 KiB, 3.0 times slower from 256 KiB");
  EXPECT_EQ(explain(curve).back(), "The lines cross between 128 KiB and 256 KiB.");
}

TEST(Curves, FiguresAreInOsusUnits) {
  const auto figure = [](const Properties& attributes) {
    SideSeries series;
    series.workload.attributes = attributes;
    return in_own_unit("mpi/any/bytes:1024", series, 2e-6);
  };
  EXPECT_DOUBLE_EQ(figure({{"unit", "us"}}).value(), 2);
  EXPECT_DOUBLE_EQ(figure({{"unit", "MB/s"}}).value(), 512);
  EXPECT_DOUBLE_EQ(figure({{"unit", "messages/s"}, {"streams", "4"}}).value(), 2e6);
  EXPECT_EQ(figure({}), std::nullopt);
}

}  // namespace
}  // namespace lockstep
