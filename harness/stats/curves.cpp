#include "stats/curves.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "stats/estimate.hpp"

namespace lockstep::stats {
namespace {

/// This is a slower point.
struct Loss {
  double size;
  double old_seconds;
  double new_seconds;

  double added() const { return new_seconds - old_seconds; }
};

/// Says whether the added time goes as the size to this power: by the median slope between all
/// pairs (Theil and Sen), with both ends near that line. Two points would fit by chance.
bool follows_power(std::span<const Loss> losses, double power) {
  constexpr double slope_tolerance = 0.3;
  constexpr double end_tolerance = 2;
  if (losses.size() < 3) return false;
  std::vector<double> slopes;
  std::vector<double> levels;
  for (const Loss& loss : losses) {
    levels.push_back(std::log(loss.added()) - power * std::log(loss.size));
    for (const Loss& larger : losses) {
      if (larger.size <= loss.size) continue;
      slopes.push_back(std::log(larger.added() / loss.added()) / std::log(larger.size / loss.size));
    }
  }
  const auto is_near = [&](double level) {
    return std::exp(std::abs(level - median(levels))) < end_tolerance;
  };
  return !slopes.empty() && std::abs(median(slopes) - power) < slope_tolerance &&
         is_near(power == 0 ? levels.back() : levels.front());
}

/// A fixed cost shows at the small end of a range, and a lost rate at the large one.
void explain(SizeRange& range, std::span<const Loss> losses) {
  constexpr std::size_t max_points = 64;  // The work grows as their cube.
  if (losses.size() > max_points) return;
  std::span<const Loss> head = losses;
  while (!head.empty() && !follows_power(head, 0)) head = head.first(head.size() - 1);
  if (!head.empty()) {
    std::vector<double> added(head.size());
    std::ranges::transform(head, added.begin(), &Loss::added);
    range.fixed_cost = {std::llround(head.back().size), median(added)};
  }
  std::span<const Loss> tail = losses.subspan(head.size());
  while (!tail.empty() && !follows_power(tail, 1)) tail = tail.subspan(1);
  if (tail.empty()) return;
  const Loss& last = tail.back();
  range.lost_rate = {std::llround(tail.front().size), last.size / last.old_seconds,
                     last.size / last.new_seconds};
}

Curve curve_of(const Sweep& sweep, const std::map<std::string, const Finding*>& rows) {
  const Finding& first = *rows.at(sweep.points.front().name);
  const std::string iteration = attribute_of(first.new_side, "iteration");
  Curve curve{sweep, first.basis, iteration.empty() ? "iteration" : iteration};
  std::vector<std::vector<Loss>> losses;
  for (const auto& [size, name] : sweep.points) {
    const Finding& row = *rows.at(name);
    if (curve.ranges.empty() || curve.ranges.back().verdict != row.verdict) {
      curve.ranges.push_back({size, size, row.verdict});
      losses.emplace_back();
    }
    SizeRange& range = curve.ranges.back();
    range.to = size;
    if (!row.ratio) continue;
    const double ratio = row.ratio->estimate;
    range.least_ratio = std::min(ratio, range.least_ratio.value_or(ratio));
    range.most_ratio = std::max(ratio, range.most_ratio.value_or(ratio));
    if (row.verdict == Verdict::slower && size > 0 && is_in_seconds(row.new_side)) {
      losses.back().push_back(
          {static_cast<double>(size), row.old_seconds.value(), row.new_seconds.value()});
    }
  }

  const SizeRange* last_change = nullptr;
  for (std::size_t i = 0; i < losses.size(); ++i) {
    SizeRange& range = curve.ranges[i];
    explain(range, losses[i]);
    if (range.verdict != Verdict::slower && range.verdict != Verdict::faster) continue;
    if (last_change != nullptr && last_change->verdict != range.verdict) {
      curve.crossovers.push_back({last_change->to, range.from});
    }
    last_change = &range;
  }
  return curve;
}

}  // namespace

std::vector<Curve> curves_of(const std::vector<Finding>& rows) {
  std::vector<Curve> curves;
  for (const Basis basis : {Basis::live, Basis::stored}) {
    std::map<std::string, const Finding*> by_name;
    std::vector<std::string> names;
    for (const Finding& row : rows) {
      if (row.basis == basis && by_name.emplace(row.name, &row).second) names.push_back(row.name);
    }
    for (const Sweep& sweep : sweeps_in(names)) curves.push_back(curve_of(sweep, by_name));
  }
  return curves;
}

}  // namespace lockstep::stats
