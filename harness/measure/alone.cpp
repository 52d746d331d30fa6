#include "measure/alone.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "measure/network.hpp"
#include "side/kinds.hpp"
#include "side/selection.hpp"
#include "stats/ranking.hpp"
#include "stats/sequential.hpp"

namespace lockstep {
namespace {

constexpr std::string_view marker = "/bounds:";

/// The result is empty for a case that is no launch configuration.
std::string workload_of(const std::string& name) {
  const std::size_t end = name.rfind(marker);
  return end == std::string::npos ? "" : name.substr(0, end);
}

/// The attribute may leave out the namespaces. It is compiled for this GPU, if not for one only.
std::optional<KernelResources> kernel_of(const CaseRun& row, const Side& side) {
  const auto named = row.series.workload.attributes.find("kernel");
  if (named == row.series.workload.attributes.end()) return std::nullopt;
  std::optional<KernelResources> found;
  for (const KernelResources& kernel : side.resources.kernels) {
    const bool matches =
        kernel.name == named->second || kernel.name.ends_with("::" + named->second);
    if (matches && (!found || kernel.arch.starts_with(side.gpu_arch))) found = kernel;
  }
  return found;
}

std::string describe_launch(const std::string& registers, const std::string& block_size,
                            double occupancy) {
  return std::format("{} registers, blocks of {} and {:.1f}% occupancy", registers, block_size,
                     100 * occupancy);
}

void check_predictions(Run& run) {
  int confirmed = 0;
  std::vector<std::string> lowered;
  for (const CaseRun& row : run.cases) {
    Properties said = row.series.workload.attributes;
    if (!row.kernel || !row.kernel->block_size || !said.contains("block_size")) continue;
    const std::string predicted =
        describe_launch(std::to_string(row.kernel->registers),
                        std::to_string(*row.kernel->block_size), row.kernel->occupancy);
    const std::string real = describe_launch(said["registers"], said["block_size"],
                                             std::strtod(said["occupancy"].c_str(), nullptr));
    const double at_launch = said.contains("occupancy_at_launch")
                                 ? std::strtod(said["occupancy_at_launch"].c_str(), nullptr)
                                 : row.kernel->occupancy;
    if (predicted == real && std::abs(at_launch - row.kernel->occupancy) < 0.001) {
      ++confirmed;
    } else if (predicted == real) {
      lowered.push_back(
          std::format("{} is launched at {:.1f}% occupancy, not the {:.1f}% predicted", row.name,
                      100 * at_launch, 100 * row.kernel->occupancy));
    } else {
      run.notes.push_back(warning(
          std::format("{} was predicted to have {}, but has {}.", row.name, predicted, real)));
    }
  }
  if (!lowered.empty()) {
    run.notes.emplace_back(std::format(
        "Kokkos limits the shared memory of {}. By the runtime's reckoning, {}. In the JSON, each "
        "case has its figure as occupancy_at_launch.",
        counted(lowered.size(), "case"), lowered.front()));
  }
  if (confirmed == 0) return;
  run.notes.emplace_back("The runtime confirms the predicted block size and occupancy of " +
                         counted(confirmed, "case") + ".");
}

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

bool has_rivals(const std::string& name, const std::vector<std::string>& names) {
  const std::string workload = workload_of(name);
  return !workload.empty() && std::ranges::count(names, workload, workload_of) > 1;
}

void rank_configurations(Run& run, const Side& side, const Rules& rules) {
  std::map<std::string, std::vector<std::size_t>> workloads;
  for (std::size_t row = 0; row < run.cases.size(); ++row) {
    CaseRun& each = run.cases[row];
    each.kernel = kernel_of(each, side);
    if (each.series.status == Status::measured) workloads[workload_of(each.name)].push_back(row);
  }
  for (const auto& [workload, rows] : workloads) {
    if (workload.empty() || rows.size() < 2) continue;
    std::vector<std::vector<Cost>> rounds;
    for (const std::size_t row : rows) rounds.push_back(run.cases[row].series.rounds);
    Ranking ranking{workload,
                    stats::rank(rounds, rules.threshold_for(
                                            workload, run.cases[rows.front()].series.workload))};
    for (RankedCase& entry : ranking.ranked) entry.row = rows[entry.row];
    run.rankings.push_back(std::move(ranking));
  }
  check_predictions(run);
}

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
  run.notes.emplace_back(std::format(
      "The budget did not reach {}: {}. They have no stored figures, but a check still compares "
      "them with the kept worker. --budget gives more time.",
      count, join(unreached, ", ")));
  return run;
}

}  // namespace lockstep
