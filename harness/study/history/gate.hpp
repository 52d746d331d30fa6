#pragma once

#include <vector>

#include "study/history/grouping.hpp"

namespace lockstep {

/// Gives the groups as they were before the last command that added to each. If that brought all
/// its runs, only the latest is taken away. One that has had nothing new for a day stays whole.
std::vector<RunGroup> before_latest_runs(std::vector<RunGroup> groups);

/// Marks the slowdowns and stops that `earlier`, a study of those groups, does not show.
void mark_news(History& history, const History& earlier);

}  // namespace lockstep
