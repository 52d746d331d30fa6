#include "measure/layout_profile.hpp"

#include <algorithm>
#include <cmath>

#include "stats/estimate.hpp"

namespace lockstep {

void LayoutProfile::add(std::size_t layout, const std::map<std::size_t, SideResult>& results) {
  Seen& seen = layouts_[layout];
  std::vector<double> typicals;
  for (const auto& [side, result] : results) {
    std::vector<double> log_costs;
    for (const Turn& turn : result.turns.first) {
      const Sample total = total_of(turn);
      if (total.seconds > 0)
        log_costs.push_back(std::log(total.seconds / static_cast<double>(total.iterations)));
    }
    if (log_costs.empty()) continue;
    typicals.push_back(stats::median(log_costs));
    for (const double log_cost : log_costs) seen.squares += std::pow(log_cost - typicals.back(), 2);
    seen.degrees_of_freedom += static_cast<double>(log_costs.size() - 1);
  }
  seen.log_ratios.push_back(typicals.empty() ? 0 : typicals.back() - typicals.front());
}

LaunchKinds LayoutProfile::steady_layouts() const {
  constexpr double times_the_least = 1.5;
  constexpr double harmless = 0.01;
  std::vector<double> ratios;
  ratios.reserve(layouts_.size());
  for (const auto& [layout, seen] : layouts_) ratios.push_back(stats::median(seen.log_ratios));
  const double usual = stats::median(ratios);

  // Where one side alone has bad luck, the size of that comes and goes with the machine's load.
  std::map<std::size_t, double> unsteadiness;
  double least = HUGE_VAL;
  for (const auto& [layout, seen] : layouts_) {
    double variance = seen.squares / std::max(1.0, seen.degrees_of_freedom);
    for (const double ratio : seen.log_ratios)
      variance += std::pow(ratio - usual, 2) / static_cast<double>(seen.log_ratios.size());
    unsteadiness[layout] = std::sqrt(variance);
    least = std::min(least, unsteadiness[layout]);
  }
  LaunchKinds steady;
  for (const auto& [layout, sd] : unsteadiness)
    steady[layout] = sd <= times_the_least * least + harmless;
  return steady;
}

}  // namespace lockstep
