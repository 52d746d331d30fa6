#include "measure/placement_profile.hpp"

#include <algorithm>
#include <cmath>

#include "stats/trimmed.hpp"

namespace lockstep {

std::size_t PlacementProfile::own_placement(std::size_t side, std::size_t placement,
                                            std::size_t shift) {
  return side == 0 ? placement : (placement + shift) % placements_a_cycle;
}

void PlacementProfile::add(std::size_t side, std::size_t placement, std::size_t shift,
                           const Turns& turns) {
  std::vector<double> log_costs;
  for (const Turn& turn : turns) {
    const Sample total = total_of(turn);
    if (total.seconds <= 0) return;
    log_costs.push_back(std::log(total.seconds / static_cast<double>(total.iterations)));
  }
  const double typical = stats::median(log_costs);
  Seen& seen = sides_[side].at(own_placement(side, placement, shift));
  seen.min_log_cost = std::min(seen.min_log_cost, typical);  // Noise only ever adds time.
  for (const double log_cost : log_costs) seen.squares += std::pow(log_cost - typical, 2);
  seen.degrees_of_freedom += static_cast<double>(turns.size() - 1);
}

/// The sd over the placements of the two sides' log ratio. A change in work is the same at all.
double PlacementProfile::mismatch(std::size_t shift) const {
  double sum = 0;
  double squares = 0;
  for (std::size_t placement = 0; placement < placements_a_cycle; ++placement) {
    const double ratio = sides_[1].at(own_placement(1, placement, shift)).min_log_cost -
                         sides_[0].at(placement).min_log_cost;
    sum += ratio;
    squares += ratio * ratio;
  }
  return std::sqrt(std::max(0.0, squares - sum * sum / placements_a_cycle) / placements_a_cycle);
}

std::size_t PlacementProfile::best_shift(std::size_t current) const {
  // A shift costs a case its rounds so far, and the launches that it shared with others.
  constexpr double min_mismatch = 0.08;
  constexpr double min_gain = 2.5;
  if (sides_.size() != 2 || mismatch(current) < min_mismatch) return current;
  std::size_t best = current;
  for (std::size_t shift = 0; shift < placements_a_cycle; ++shift) {
    if (mismatch(shift) < mismatch(best)) best = shift;
  }
  return min_gain * mismatch(best) < mismatch(current) ? best : current;
}

std::bitset<placements_a_cycle> PlacementProfile::steady_placements(std::size_t shift) const {
  constexpr double times_the_least = 1.5;
  constexpr double harmless = 0.01;
  std::array<double, placements_a_cycle> scatter{};
  for (std::size_t placement = 0; placement < scatter.size(); ++placement) {
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      const Seen& seen = sides_[side].at(own_placement(side, placement, shift));
      scatter.at(placement) = std::hypot(
          scatter.at(placement), std::sqrt(seen.squares / std::max(1.0, seen.degrees_of_freedom)));
    }
  }
  const double most = times_the_least * std::ranges::min(scatter) + harmless;
  std::bitset<placements_a_cycle> steady;
  for (std::size_t placement = 0; placement < scatter.size(); ++placement) {
    steady[placement] = scatter.at(placement) <= most;
  }
  return steady;
}

}  // namespace lockstep
