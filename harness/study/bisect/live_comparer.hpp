#pragma once

#include <memory>

#include "study/bisect/search_space.hpp"

namespace lockstep {

/// Builds revisions and compares them in lock step, or by their GPU resources. It counts its builds
/// and leaves its notes in `bisection`.
std::unique_ptr<search::RevisionComparer> make_live_comparer(const SearchSpace& space,
                                                             const BisectRequest& request,
                                                             Bisection& bisection);

/// `old_id` and `new_id` are the revisions of the row's sides.
CaseChange change_of(const Finding& row, const std::string& old_id, const std::string& new_id);

}  // namespace lockstep
