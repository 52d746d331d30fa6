#pragma once

#include <string>
#include <vector>

#include "model/selection.hpp"
#include "side/probe.hpp"

namespace lockstep {

/// The cases of any side that are selected, in the sides' order. Throws if there are none.
std::vector<std::string> select_cases(const std::vector<Side>& sides, const Selection& selection);

/// On the cases that were left out for being minor on all sides, if there are any.
Notes note_on_minor_cases(const std::vector<Side>& sides, const Selection& selection);

}  // namespace lockstep
