#pragma once

#include <functional>
#include <string>
#include <vector>

#include "study/history/grouping.hpp"

namespace lockstep {

/// Says what no longer gives results in one of the groups: all of it, or some of its cases.
std::vector<Stopped> stopped_in(const RunGroup& group, const std::vector<RunGroup>& all,
                                const StoredRuns& stored,
                                const std::function<bool(const std::string&)>& is_selected);

}  // namespace lockstep
