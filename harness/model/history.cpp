#include "model/history.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace lockstep {

std::tuple<bool, bool, double> rank_of(const Movement& moved) {
  return {!moved.is_new, moved.cost_ratio < 1 || !moved.lasts,
          -std::abs(std::log(moved.cost_ratio))};
}

std::vector<Movement> movements_in(const History& history) {
  std::vector<Movement> all;
  for (const MachineHistory& machine : history.machines) {
    for (const ChangePoint& point : machine.change_points) all.append_range(point.cases);
  }
  return all;
}

Verdict overall_verdict(const History& history) {
  const std::vector<Movement> moves = movements_in(history);
  if (history.is_gate) {
    if (std::ranges::any_of(moves, &Movement::is_new)) return Verdict::slower;
    const auto has_new_stop = [](const MachineHistory& machine) {
      return std::ranges::any_of(machine.stopped, &Stopped::is_new);
    };
    return std::ranges::any_of(history.machines, has_new_stop) ? Verdict::failed : Verdict::same;
  }
  if (!moves.empty()) return std::ranges::min(moves | std::views::transform(verdict_of));
  const auto is_short = [](const MachineHistory& machine) {
    return machine.runs.size() < runs_to_show_a_jump;
  };
  return std::ranges::any_of(history.machines, is_short) ? Verdict::undecided : Verdict::same;
}

}  // namespace lockstep
