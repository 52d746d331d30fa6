#include "study/init/gate_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "stats/sequential.hpp"

namespace lockstep::init {
namespace {

constexpr std::array thresholds = {0.02, 0.03, 0.05, 0.1, 0.2};

}  // namespace

double CaseCost::seconds_to_clear(double at_threshold, std::size_t cases) const {
  constexpr double sure = 2.5;  // These are standard errors: those of the bound, and a little room.
  constexpr double max_long_runs = 24;
  const double long_runs = std::ceil(std::pow(sure * long_run_noise / at_threshold, 2));
  if (long_runs > max_long_runs) return HUGE_VAL;
  const stats::TestPlan rule{at_threshold, static_cast<int>(cases), placements_a_cycle};
  for (const int rounds : stats::looks(placements_a_cycle)) {
    if (stats::detectable_slowdown(noise, rounds, rule).value_or(HUGE_VAL) <= at_threshold)
      return rounds * round_seconds + std::max(1.0, long_runs) * long_run_seconds;
  }
  return HUGE_VAL;
}

namespace {

double total_of(const std::map<const CaseCost*, double>& costs) {
  double sum = 0;
  for (const auto& cost : costs) sum += cost.second;
  return sum;
}

void raise_thresholds(std::vector<CaseCost*> gated, double seconds) {
  constexpr double worthwhile = 0.8;
  const std::size_t count = gated.size();
  std::map<const CaseCost*, double> costs;
  for (const CaseCost* each : gated) costs[each] = each->seconds_to_clear(each->threshold, count);

  // It holds nothing if no higher threshold would save much.
  const auto next_threshold = [&](const CaseCost* each) -> std::optional<double> {
    for (const double higher : thresholds) {
      if (higher > each->threshold &&
          each->seconds_to_clear(higher, count) < worthwhile * costs[each])
        return higher;
    }
    return std::nullopt;
  };
  while (total_of(costs) > seconds) {
    std::ranges::stable_sort(gated, std::greater(),
                             [&](const CaseCost* each) { return costs[each]; });
    const auto raised = std::ranges::find_if(
        gated, [&](const CaseCost* each) { return next_threshold(each).has_value(); });
    if (raised == gated.end()) return;
    (*raised)->threshold = next_threshold(*raised).value();
    costs[*raised] = (*raised)->seconds_to_clear((*raised)->threshold, count);
  }
}

}  // namespace

void fit_into(std::vector<CaseCost>& cases, double seconds) {
  const auto count = static_cast<std::size_t>(std::ranges::count(cases, "", &CaseCost::exclusion));
  std::vector<CaseCost*> gated;
  std::map<const CaseCost*, double> planned;
  double min_for_all = 0;
  for (CaseCost& each : cases) {
    if (!each.exclusion.empty()) continue;
    const double least = each.seconds_to_clear(std::max(each.threshold, thresholds.back()), count);
    if (std::isinf(least)) {
      each.exclusion = "too noisy on this machine";
    } else {
      gated.push_back(&each);
      min_for_all += least;
      // If some must go anyway, the others keep room to be sharper than the highest threshold.
      constexpr double useful_threshold = 0.05;
      planned[&each] = std::min(
          2.5 * least, each.seconds_to_clear(std::max(each.threshold, useful_threshold), count));
    }
  }
  std::ranges::stable_sort(gated, {}, [&](const CaseCost* each) { return planned[each]; });
  for (; min_for_all > seconds && total_of(planned) > seconds; gated.pop_back()) {
    gated.back()->exclusion = too_costly;
    planned.erase(gated.back());
  }
  raise_thresholds(gated, seconds);
}

}  // namespace lockstep::init
