#include "stats/remarks.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"

namespace lockstep::judge {
namespace {

stats::Estimate typical_turn(const CaseSeries& pair) {
  return stats::mean_of_rounds(stats::log_ratios(pair.sides[0].rounds, pair.sides[1].rounds),
                               pair.schedule.placements);
}

/// The result is empty unless every round as built lies further from the mean than the threshold
/// and the noise.
std::string on_placement(const CaseSeries& pair, const Finding& row) {
  const std::vector<double> ratios =
      stats::log_ratios(pair.sides[0].as_built, pair.sides[1].as_built);
  if (ratios.empty() || std::ssize(row.new_side.rounds) < pair.schedule.placements) return "";
  const stats::Estimate typical = typical_turn(pair);
  const double noise = typical.scatter(row.new_side.rounds.size());
  const double least =
      std::max({std::log1p(row.threshold), 2 * noise, std::abs(typical.center) / 10});
  const auto [lowest, highest] = std::ranges::minmax(ratios);
  if (lowest - typical.center < least && typical.center - highest < least) return "";
  return std::format("as built {}; over placements {}", format_change(row.as_built_ratio.value()),
                     format_change(std::exp(typical.center)));
}

std::string on_total_time(const CaseSeries& pair, const Finding& row, double background) {
  const double typical = std::exp(typical_turn(pair).center) * (1 + background);
  const double total = row.ratio.value().estimate;
  if (!row.long_run || std::abs(std::log(total / typical)) < std::log1p(row.threshold)) return "";
  return std::format(
      "a typical early step {}; all {} iterations {}, so the rest is in rare or late steps",
      format_change(typical), row.long_run->iterations, format_change(total));
}

/// The set-up holds a first run of the case, whose change the ratio tells already.
std::string on_set_up(const Finding& row) {
  constexpr double min_factor = 2;
  constexpr double min_seconds = 0.05;
  const auto set_up_of = [](const SideSeries& side) {
    std::vector<double> seconds;
    seconds.reserve(side.rounds.size());
    for (const Cost& round : side.rounds) seconds.push_back(round.set_up);
    return stats::median(seconds);
  };
  const double before = set_up_of(row.old_side);
  const double after = set_up_of(row.new_side);
  const double expected = before * std::max(1.0, row.ratio.value().estimate);
  if (after < std::max(min_factor * expected, expected + min_seconds)) return "";
  return std::format("its set-up and first call went from {:.3f} s to {:.3f} s, which is not gated",
                     before, after);
}

}  // namespace

std::optional<double> as_built_ratio(const CaseSeries& pair) {
  const std::vector<double> ratios =
      stats::log_ratios(pair.sides[0].as_built, pair.sides[1].as_built);
  if (ratios.empty()) return std::nullopt;
  return std::exp(stats::trimmed_mean(ratios).center);
}

std::vector<std::string> remarks_on(const CaseSeries& pair, const Finding& row, double background) {
  std::vector<std::string> remarks = {on_placement(pair, row), on_total_time(pair, row, background),
                                      on_set_up(row)};
  if (background > 0) {
    remarks.push_back(
        std::format("includes {} for CPU time that the new side's threads use between its steps",
                    format_change(1 + background)));
  }
  std::erase(remarks, "");
  return remarks;
}

}  // namespace lockstep::judge
