#pragma once

#include <cstddef>
#include <vector>

/// Orders of the places strictly between `low` and `high`.
namespace lockstep::search {

/// The middle, then the quarters, then the eighths. However few are taken, they narrow any step
/// most.
std::vector<std::size_t> coarse_to_fine(std::size_t low, std::size_t high);

/// Where to cut: the middle, and if that is broken, ever further from it, since broken commits come
/// in runs. Then all the others.
std::vector<std::size_t> places_to_cut(std::size_t low, std::size_t high);

}  // namespace lockstep::search
