#include "stats/counters.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <cmath>
#include "stats/estimate.hpp"

namespace lockstep::stats {
namespace {

double relative_range(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most == least ? 0 : (most - least) / std::max(std::abs(least), std::abs(most));
}

}  // namespace

Counters counters_in(const Turns& turns) {
  constexpr double rounding = 1e-6;
  struct Readings {
    std::vector<double> values;
    std::vector<double> amounts;  ///< For an iteration, if it is a rate.
    bool counts_iterations = true;
  };
  std::map<std::string, Readings> all;
  for (const Turn& turn : turns) {
    for (const auto& [stratum, sample] : turn) {
      const auto iterations = static_cast<double>(sample.iterations);
      for (const auto& [name, value] : sample.counters) {
        Readings& own = all[name];
        own.values.push_back(value);
        own.amounts.push_back(value * sample.seconds / iterations);
        own.counts_iterations = own.counts_iterations && iterations > 1 && value != 0 &&
                                std::fmod(value, iterations) == 0;
      }
    }
  }
  Counters counters;
  for (const auto& [name, own] : all) {
    const double range = relative_range(own.values);
    if (name.ends_with("/s") || name.ends_with("per_second") ||
        (range > rounding && relative_range(own.amounts) < range / 3)) {
      counters[name] = {median(own.amounts), true};
    } else if (range <= rounding && own.values.size() > 1 && !own.counts_iterations) {
      counters[name] = {own.values.front(), false};
    }
  }
  return counters;
}

void count_work(std::map<std::string, WorkCount>& counts, const Turns& turns) {
  for (const Turn& turn : turns) {
    for (const auto& [stratum, sample] : turn) {
      for (const auto& [unit, amount] : sample.work) {
        counts[unit].each_run.include(amount);
        counts[unit].each_iteration.include(amount / static_cast<double>(sample.iterations));
      }
    }
  }
}

std::optional<WorkChange> work_change(const SideSeries& before, const SideSeries& after) {
  constexpr double rounding = 1.001;
  const auto overlap = [](const Extremes& one, const Extremes& other) {
    return one.least < rounding * other.most && other.least < rounding * one.most;
  };
  const auto is_constant = [](const Extremes& each) { return each.most < rounding * each.least; };
  const auto middle = [](const Extremes& each) { return (each.least + each.most) / 2; };
  for (const char* unit : {"item", "byte"}) {
    if (!before.work.contains(unit) || !after.work.contains(unit)) continue;
    const WorkCount& old_count = before.work.at(unit);
    const WorkCount& new_count = after.work.at(unit);
    // Some cases forget to multiply by their iterations, of which a slower side runs fewer.
    const bool is_one_total = is_constant(old_count.each_run) && is_constant(new_count.each_run) &&
                              overlap(old_count.each_run, new_count.each_run);
    if (is_one_total || overlap(old_count.each_iteration, new_count.each_iteration)) break;
    return WorkChange{unit, middle(old_count.each_iteration), middle(new_count.each_iteration)};
  }
  return std::nullopt;
}

}  // namespace lockstep::stats
