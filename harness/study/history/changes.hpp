#pragma once

#include <vector>

#include "model/history.hpp"

namespace lockstep {

/// Joins those of `moves`, which have one case each, that happened together. Then says of each what
/// changed meanwhile, and how to bisect it. The latest comes first.
std::vector<ChangePoint> change_points_of(std::vector<ChangePoint> moves,
                                          const std::vector<HistoryEntry>& runs);

}  // namespace lockstep
