#pragma once

#include <vector>

#include "model/experiment.hpp"
#include "model/history.hpp"
#include "model/rules.hpp"
#include "stats/compare.hpp"
#include "study/history/grouping.hpp"

namespace lockstep {

/// Joins those of `moves`, which have one case each, that happened together. Then says of each what
/// changed meanwhile, and how to bisect it. The latest comes first.
std::vector<ChangePoint> change_points_of(std::vector<ChangePoint> moves,
                                          const std::vector<HistoryEntry>& runs);

/// Finds where the cases of each group moved, and which have stopped.
History study_history(const StoredRuns& stored, const std::vector<RunGroup>& groups,
                      const Selection& selection, const Rules& rules);

/// Says how much each case varies between the runs that `today` would join, as far as they tell.
judge::Drifts learn_drifts(const fs::path& folder, HistoryEntry today);

}  // namespace lockstep
