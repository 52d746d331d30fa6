#pragma once

#include <vector>

#include "study/history/grouping.hpp"
#include "stats/compare.hpp"
#include "model/rules.hpp"
#include "model/selection.hpp"

namespace lockstep {

/// Finds where the cases of each group moved, and which have stopped.
History study_history(const StoredRuns& stored, const std::vector<RunGroup>& groups,
                      const Selection& selection, const Rules& rules);

/// How much each case varies between the runs that `today` would join, as far as they tell.
judge::Drifts learn_drifts(const fs::path& folder, HistoryEntry today);

}  // namespace lockstep
