#include "results/history.hpp"

#include <algorithm>

namespace lockstep {

std::vector<Movement> movements_in(const History& history) {
  std::vector<Movement> all;
  for (const MachineHistory& machine : history.machines) {
    for (const ChangePoint& point : machine.change_points)
      all.insert(all.end(), point.cases.begin(), point.cases.end());
  }
  return all;
}

Verdict overall_verdict(const History& history) {
  Verdict worst = Verdict::same;
  for (const MachineHistory& machine : history.machines) {
    if (machine.runs.size() < runs_to_show_a_step) worst = std::min(worst, Verdict::undecided);
  }
  for (const MachineHistory& machine : history.machines) {
    for (const ChangePoint& point : machine.change_points) {
      if (point.cases.front().cost_ratio > 1) return Verdict::slower;
      worst = Verdict::faster;
    }
  }
  return worst;
}

}  // namespace lockstep
