#pragma once

#include "measure/measure.hpp"

namespace lockstep {

/// Measures one side alone, and ranks its launch configurations.
Run run_alone(const Side& side, const Experiment& experiment);

/// Measures one side in lock step with itself. A baseline's worker will later be measured beside
/// another, and its stored figures must come from the same conditions.
Run run_beside_itself(const Side& side, const Experiment& experiment);

/// The same, but a case that the budget does not reach is left out, and named in a note.
Run run_within_budget(const Side& side, const Experiment& experiment);

}  // namespace lockstep
