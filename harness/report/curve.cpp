#include "report/curve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace lockstep::report {
namespace {

std::string starting_a_sentence(std::string text) {
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text;
}

std::string describe_fixed_cost(const Curve& curve, const SizeRange& range) {
  const FixedCost& cost = range.fixed_cost.value();
  return fmt::format("{}, that looks like a fixed cost of {} for each {}.",
                     describe_sizes(curve.sweep, range.from, cost.to),
                     format_duration(cost.seconds), curve.iteration);
}

std::string describe_lost_rate(const Curve& curve, const SizeRange& range) {
  const LostRate& lost = range.lost_rate.value();
  const std::string sizes = describe_sizes(curve.sweep, lost.from, range.to);
  const std::string largest = format_size(curve.sweep.key, range.to);
  if (curve.sweep.key != "bytes") {
    return fmt::format("{}, the loss grows with the size: {:.0f}% less throughput at {}.", sizes,
                       100 * (1 - lost.new_rate / lost.old_rate), largest);
  }
  return fmt::format("{}, that looks like lost bandwidth: {} to {} MB/s at {}.", sizes,
                     format_rate(lost.old_rate / 1e6), format_rate(lost.new_rate / 1e6), largest);
}

}  // namespace

std::string describe_ratios(double least, double most) {
  const bool faster = most < 1;
  const double low = faster ? 1 / most : least;
  const double high = faster ? 1 / least : most;
  const bool as_factor = high >= 1.5;
  const auto amount = [&](double factor) {
    if (!as_factor) return fmt::format("{:.0f}%", 100 * (factor - 1));
    return fmt::format("{:.{}f}", factor, factor < 1.15 ? 2 : 1);
  };
  return (amount(low) == amount(high) ? "" : amount(low) + " to ") + amount(high) +
         (as_factor ? " times" : "") + (faster ? " faster" : " slower");
}

std::string describe_ranges(const Curve& curve) {
  std::vector<std::string> parts;
  bool same_elsewhere = false;
  const bool scattered =
      std::ranges::count(curve.ranges, Verdict::undecided, &SizeRange::verdict) > 1;
  std::size_t undecided = 0;
  for (const SizeRange& range : curve.ranges) {
    if (range.verdict == Verdict::same && curve.ranges.size() > 1) {
      same_elsewhere = true;
      continue;
    }
    if (range.verdict == Verdict::undecided && scattered) {
      for (const Sweep::Point& point : curve.sweep.points) {
        if (point.size >= range.from && point.size <= range.to) ++undecided;
      }
      continue;
    }
    const bool changed = range.verdict == Verdict::slower || range.verdict == Verdict::faster;
    parts.push_back((changed ? describe_ratios(range.least_ratio.value(), range.most_ratio.value())
                             : std::string(to_string(range.verdict))) +
                    " " + describe_sizes(curve.sweep, range.from, range.to));
  }
  if (scattered) parts.push_back("undecided at " + counted(undecided, "size"));
  if (same_elsewhere) parts.emplace_back("same elsewhere");
  return join(parts, ", ");
}

std::vector<std::string> explain(const Curve& curve) {
  std::vector<std::string> sentences;
  for (const SizeRange& range : curve.ranges) {
    if (range.fixed_cost)
      sentences.push_back(starting_a_sentence(describe_fixed_cost(curve, range)));
    if (range.lost_rate) sentences.push_back(starting_a_sentence(describe_lost_rate(curve, range)));
  }
  for (const auto& [below, above] : curve.crossovers) {
    sentences.push_back(fmt::format("The lines cross between {} and {}.",
                                    format_size(curve.sweep.key, below),
                                    format_size(curve.sweep.key, above)));
  }
  return sentences;
}

}  // namespace lockstep::report
