#pragma once

#include "build/recipe.hpp"
#include "measure/side.hpp"
#include "results/comparison.hpp"
#include "results/history.hpp"
#include "results/reported.hpp"
#include "results/result.hpp"

/// From what was measured to a run for the history.
namespace lockstep {

/// Now, with the commit that the side was built from and how a bisect would build another. For
/// result files, `side` is null, and the commit is the one that is checked out.
PastRun begin_run(const Side* side, const BuildHints& hints, const std::string& label,
                  const fs::path& history);

void add_figures(PastRun& run, const Result& result);
void add_figures(PastRun& run, const Reported& reported);

/// Its new side's.
void add_figures(PastRun& run, const Comparison& comparison);

}  // namespace lockstep
