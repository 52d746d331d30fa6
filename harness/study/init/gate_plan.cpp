#include "study/init/gate_plan.hpp"

#include <algorithm>
#include <cmath>

#include "model/rules.hpp"
#include "stats/sequential.hpp"

namespace lockstep::init {

std::optional<double> CaseCost::seconds_to_clear(std::size_t cases) const {
  constexpr double sure = 2.5;  // These are standard errors: those of the bound, and a little room.
  constexpr double max_long_runs = 24;
  const double long_runs = std::ceil(std::pow(sure * long_run_noise / threshold, 2));
  if (long_runs > max_long_runs) return std::nullopt;
  const stats::TestPlan rule{threshold, static_cast<int>(cases), placements_a_cycle};
  for (const int rounds : stats::looks(placements_a_cycle)) {
    if (stats::detectable_slowdown(noise, rounds, rule).value_or(HUGE_VAL) <= threshold)
      return rounds * round_seconds + std::max(1.0, long_runs) * long_run_seconds;
  }
  return std::nullopt;
}

Forecast forecast_for(const std::vector<CaseCost>& cases) {
  const auto gated = static_cast<std::size_t>(std::ranges::count(cases, "", &CaseCost::exclusion));
  Forecast forecast;
  std::map<std::string, double> untried;
  for (CaseCost each : cases) {
    if (!each.exclusion.empty()) continue;
    if (each.round_seconds + each.long_run_seconds == 0) {
      ++untried[each.target];
      ++forecast.untried;
      continue;
    }
    if (!each.seconds_to_clear(gated)) {
      ++forecast.too_noisy;
      each.threshold = Rules().ceiling_for(each.name, each.threshold);
    }
    const double seconds = each.seconds_to_clear(gated).value_or(
        stats::looks(placements_a_cycle).back() * each.round_seconds);
    forecast.by_target[each.target] += seconds;
    forecast.seconds += seconds;
  }
  const double mean =
      forecast.seconds / std::max(1.0, static_cast<double>(gated - forecast.untried));
  for (const auto& [target, count] : untried) {
    forecast.by_target[target] += count * mean;
    forecast.seconds += count * mean;
  }
  return forecast;
}

}  // namespace lockstep::init
