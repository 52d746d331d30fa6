#include "measure/configurations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "base/text.hpp"
#include "stats/ranking.hpp"

namespace lockstep {
namespace {

constexpr std::string_view marker = "/bounds:";

/// Empty for a case that is no launch configuration.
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
  return fmt::format("{} registers, blocks of {} and {:.1f}% occupancy", registers, block_size,
                     100 * occupancy);
}

void check_predictions(Run& run) {
  int confirmed = 0;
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
      run.notes.emplace_back(
          fmt::format("{} is launched at {:.1f}% occupancy, not the {:.1f}% predicted, as Kokkos "
                      "limits its shared memory.",
                      row.name, 100 * at_launch, 100 * row.kernel->occupancy));
    } else {
      run.notes.push_back(warning(
          fmt::format("{} was predicted to have {}, but has {}.", row.name, predicted, real)));
    }
  }
  if (confirmed == 0) return;
  run.notes.emplace_back("The runtime confirms the predicted block size and occupancy of " +
                         counted(confirmed, "case") + ".");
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

}  // namespace lockstep
