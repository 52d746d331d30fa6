#pragma once

#include <memory>

#include "commands/bisect/search_space.hpp"

/// Step mode: only one environment is installed at a time, so each is measured alone, and compared
/// through stored figures.
namespace lockstep {

/// Thrown when the search needs a visit that has not been made.
struct NeedsInstall {
  std::string id;
};

/// Measures the environment that is installed now, and adds the visit to the state.
void visit(const std::string& id, const SearchSpace& space, const Settings& settings,
           BisectState& state, std::vector<std::string>& notes);

/// Answers from the state's visits. `drift` is how much identical runs vary between installs (sd).
std::unique_ptr<search::RevisionComparer> make_step_comparer(const BisectState& state, double drift,
                                                             bool faster, const Settings& settings);

}  // namespace lockstep
