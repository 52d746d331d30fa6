#pragma once

#include <algorithm>
#include <random>
#include <vector>

namespace lockstep {

/// A random order of the sides, and the next time its reverse. Were each one drawn afresh, a few
/// rounds would often go mostly one way, and whatever going first does would read as a change.
class FairOrder {
 public:
  void arrange(std::vector<std::size_t>& sides, std::mt19937_64& random) {
    if (std::ranges::is_permutation(sides, owed_)) {
      sides = std::move(owed_);
      owed_.clear();
      return;
    }
    std::ranges::shuffle(sides, random);
    if (sides.size() > 1) owed_.assign(sides.rbegin(), sides.rend());
  }

 private:
  std::vector<std::size_t> owed_;
};

}  // namespace lockstep
