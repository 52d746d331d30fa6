#include "measure/alone.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "measure/configurations.hpp"
#include "measure/network.hpp"
#include "side/kinds.hpp"
#include "side/selection.hpp"
#include "stats/sequential.hpp"

namespace lockstep {
namespace {

Run run_copies(const Side& side, std::size_t copies, const Experiment& experiment,
               bool a_round_for_each = true) {
  constexpr std::size_t rounds_to_rank = 2UL * placements_a_cycle;
  const std::vector<Side> sides(copies, side);
  const std::vector<std::string> names = select_cases(sides, experiment.selection);
  const auto need = [&](const CaseSeries& series) {
    const bool ranked = copies == 1 && has_rivals(series.name, names);
    const std::size_t rounds =
        ranked ? rounds_to_rank : stats::looks(series.schedule.placements).front();
    return rounds_of(series) < rounds ? std::optional(NextJob()) : std::nullopt;
  };
  const std::vector<Run> runs = measure(
      sides, names, experiment, {need, {experiment.method.budget.count(), 0, a_round_for_each}});

  Run run = runs.front();
  add_notes(run.notes, side.resources.notes);
  for (std::size_t i = 0; i < run.cases.size(); ++i) {
    if (runs.back().cases[i].series.status == Status::failed) run.cases[i] = runs.back().cases[i];
  }
  return run;
}

/// Whole launches run alone whatever they are compared with, so they need no second copy.
std::size_t copies_for_storing(const Side& side) {
  const Driver::Abilities abilities = driver_for({{side}})->abilities();
  return abilities.runs_cases_together && !abilities.interleaves ? 1 : 2;
}

}  // namespace

Run run_alone(const Side& side, const Experiment& experiment) {
  Run run = run_copies(side, 1, experiment);
  rank_configurations(run, side, experiment.rules);
  if (exit_code(run) == ExitCode::pass) add_traffic(run, side, 1, experiment.method);
  return run;
}

Run run_beside_itself(const Side& side, const Experiment& experiment) {
  return run_copies(side, copies_for_storing(side), experiment);
}

Run run_within_budget(const Side& side, const Experiment& experiment) {
  constexpr std::size_t max_named = 10;
  Run run = run_copies(side, copies_for_storing(side), experiment, false);
  std::vector<std::string> unreached;
  std::erase_if(run.cases, [&](const CaseRun& row) {
    if (row.series.status == Status::absent) unreached.push_back(row.name);
    return row.series.status == Status::absent;
  });
  if (unreached.empty()) return run;
  const std::string count = counted(unreached.size(), "case");
  if (unreached.size() > max_named) {
    unreached.resize(max_named);
    unreached.emplace_back("and more");
  }
  run.notes.emplace_back(fmt::format(
      "The budget did not reach {}: {}. They have no stored figures, but a check still compares "
      "them with the kept worker. --budget gives more time.",
      count, join(unreached, ", ")));
  return run;
}

}  // namespace lockstep
