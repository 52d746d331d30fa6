#pragma once

#include "stats/compare.hpp"

namespace lockstep::judge {

/// Adds a row with a stored basis for each case of `after` and, between separate runs, for each
/// that it lacks. Those also get the sentences on what their noise was taken to be.
void judge_unpaired(const Run& before, const Run& after, const Pairing& pairing, const Rules& rules,
                    Comparison& comparison);

}  // namespace lockstep::judge
