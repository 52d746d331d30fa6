#pragma once

#include <vector>

#include "model/answer.hpp"
#include "store/build_record.hpp"

namespace lockstep {

/// Says what the cache holds, the longest unused last.
std::vector<CacheItem> list_cache();

/// Removes what has not been used for `idle_seconds`, and returns that. Baselines' workers go only
/// with `workers_too`, and the state of a bisect never. Throws while a run is using the cache.
std::vector<CacheItem> prune_cache(double idle_seconds, bool workers_too);

}  // namespace lockstep
