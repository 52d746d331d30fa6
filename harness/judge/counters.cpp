#include "judge/counters.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "judge/trimmed.hpp"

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

}  // namespace lockstep::stats
