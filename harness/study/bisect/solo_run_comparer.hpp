#pragma once

#include <memory>

#include "study/bisect/search_space.hpp"

/// Step mode: only one environment is installed at a time, so each is measured alone, and compared
/// through stored figures.
namespace lockstep {

/// This is thrown when the search needs a visit that has not been made.
struct NeedsInstall {
  std::string id;
};

/// Measures the environment that is installed now, and adds the visit to the state.
void visit(const std::string& id, const SearchSpace& space, const BisectRequest& request,
           BisectState& state, Notes& notes);

/// Answers from the state's visits.
std::unique_ptr<search::RevisionComparer> make_solo_run_comparer(const BisectState& state,
                                                                 const BisectRequest& request);

}  // namespace lockstep
