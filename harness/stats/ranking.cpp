#include "stats/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "stats/trimmed.hpp"

namespace lockstep::stats {

std::vector<RankedCase> rank(const std::vector<std::vector<Cost>>& rounds, double threshold) {
  std::vector<Estimate> costs;
  for (const std::vector<Cost>& own : rounds) {
    std::vector<double> logs(own.size());
    std::ranges::transform(own, logs.begin(),
                           [](const Cost& cost) { return std::log(cost.typical); });
    costs.push_back(trimmed_mean(logs));
  }
  const Estimate best = std::ranges::min(costs, {}, &Estimate::center);
  // Any of them could have come out best, so every ordered pair takes a share of the 5%.
  const double tail =
      0.05 / static_cast<double>(std::max<std::size_t>(2, costs.size() * (costs.size() - 1)));

  std::vector<RankedCase> ranked;
  for (std::size_t row = 0; row < costs.size(); ++row) {
    const Estimate lag{costs[row].center - best.center,
                       std::hypot(costs[row].standard_error, best.standard_error),
                       std::min(costs[row].degrees_of_freedom, best.degrees_of_freedom)};
    const bool behind = lag.center > std::max(lag.margin(tail), std::log1p(threshold));
    ranked.push_back({row, std::exp(lag.center), !behind});
  }
  std::ranges::stable_sort(ranked, {}, &RankedCase::cost_ratio);
  return ranked;
}

}  // namespace lockstep::stats
