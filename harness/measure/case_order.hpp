#pragma once

#include <vector>

#include "measure/scheduler.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"
#include "stats/compare.hpp"

namespace lockstep {

/// Gives the budget for measuring cases again in order. A gate that fails anyway gets only the
/// overtime, since no outcome could make it pass.
Budget second_budget(const Comparison& comparison);

/// A launch holds only the cases that are due, but a case may use what an earlier one has left
/// behind. So each case that would pass needs a round after all those before it, as when the
/// program runs alone. If it then behaves otherwise, it is measured that way, and its row replaced.
///
/// `names` are the selected cases, in the program's order.
void confirm_in_order(Comparison& comparison, const std::vector<Side>& pair,
                      const std::vector<std::string>& names, Experiment experiment,
                      judge::Pairing pairing);

}  // namespace lockstep
