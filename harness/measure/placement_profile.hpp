#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <limits>
#include <vector>

#include "model/samples.hpp"

namespace lockstep {

/// How one case runs at each placement, on each side. That tells where it is best measured.
///
/// With a **shift**, the later sides' code is that many placements on from the first side's.
class PlacementProfile {
 public:
  explicit PlacementProfile(std::size_t sides) : sides_(sides) {}

  /// Takes in the short turns of a launch in which the first side had `placement`.
  void add(std::size_t side, std::size_t placement, std::size_t shift, const Turns& turns);

  /// A commit that moves a loop also moves the placements at which it is slow. This is the shift
  /// that lines them up again on two sides, or `current` unless another is far better.
  std::size_t best_shift(std::size_t current) const;

  /// At some placements a loop flips between two speeds, which would drown what a long run looks
  /// for. These are the first side's placements at which all sides are about their steadiest.
  std::bitset<placements_a_cycle> steady_placements(std::size_t shift) const;

 private:
  struct Seen {
    double min_log_cost = std::numeric_limits<double>::infinity();  ///< Of a median turn.
    double squares = 0;  ///< Of the turns' log costs, about the median of their launch.
    double degrees_of_freedom = 0;
  };

  static std::size_t own_placement(std::size_t side, std::size_t placement, std::size_t shift);
  double mismatch(std::size_t shift) const;

  std::vector<std::array<Seen, placements_a_cycle>> sides_;
};

}  // namespace lockstep
