#pragma once

#include <vector>

#include "model/experiment.hpp"
#include "side/side.hpp"
#include "stats/compare.hpp"

namespace lockstep {

/// A launch holds only the cases that are due, but a case may use what an earlier one has left
/// behind. So each case that would pass needs a round after all those before it, as when the
/// program runs alone. If it then behaves otherwise, it is measured that way, and its row replaced.
///
/// `names` are the selected cases, in the program's order.
void confirm_in_order(Comparison& comparison, const std::vector<Side>& pair,
                      const std::vector<std::string>& names, Experiment experiment,
                      judge::Pairing pairing);

}  // namespace lockstep
