#include "study/init/trial.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "measure/measure.hpp"
#include "side/kinds.hpp"
#include "side/resolve.hpp"
#include "stats/estimate.hpp"
#include "stats/round_cost.hpp"
#include "study/init/cmake_project.hpp"
#include "worker/protocol/connection.hpp"

namespace lockstep::init {
namespace {

std::vector<std::string> names_of(const std::vector<CMakeProgram>& targets) {
  std::vector<std::string> names(targets.size());
  std::ranges::transform(targets, names.begin(), &CMakeProgram::target);
  return names;
}

/// CTest runs a gate in the build folder. But a program may name its inputs from the current one,
/// where its user has run it. It stays there if it finds a file there that it otherwise does not.
Side probe_where_it_works(LaunchSpec side, const fs::path& build,
                          const TrialPrograms::Request& request) {
  const auto probe_in = [&](const fs::path& folder) -> std::optional<Side> {
    side.directory = folder;
    try {
      return resolve({side, {request.selection}});
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  const auto inputs_of = [&](const Side& probed) {
    const UsedFiles used = trace_files(probed, request.selection, from_now(side.options.timeout));
    std::set<fs::path> inputs = used.read;
    std::erase_if(inputs, [&](const fs::path& file) {
      return used.run.contains(file) || belongs_to_system(file) || is_in_cache(file);
    });
    return inputs;
  };
  const std::optional<Side> here = probe_in(fs::current_path());
  const std::optional<Side> in_build = probe_in(build);
  if (!here) return in_build ? *in_build : resolve({side});  // That throws with the cause.
  if (!in_build) return *here;
  const std::set<fs::path> inputs = inputs_of(*here);
  return inputs.empty() || std::ranges::includes(inputs_of(*in_build), inputs) ? *in_build : *here;
}

std::string first_clause(const std::string& text) {
  return text.substr(0, text.find_first_of(";\n"));
}

/// Measures one round of one side, for as many cases as the time allows.
void add_costs(const Side& program, const Experiment& experiment, double seconds,
               std::vector<CaseCost>& cases) {
  const auto is_selected = experiment.selection.matcher();
  std::vector<std::string> names;
  for (const protocol::CaseEntry& entry : program.cases) {
    if (entry.large || !is_selected(entry.name)) continue;
    if (entry.ambiguous) {
      cases.push_back({program.launch.name, entry.name, "several benchmarks have this name"});
    } else {
      names.push_back(entry.name);
    }
  }
  if (names.empty()) return;
  const std::vector<Run> runs =
      measure({program}, names, experiment, after_rounds(1, {seconds, 0, false}));
  for (const CaseRun& run : runs.front().cases) {
    CaseCost& cost = cases.emplace_back(CaseCost{program.launch.name, run.name});
    cost.threshold = experiment.rules.threshold_for(run.name, run.series.workload);
    cost.round_seconds = 2 * run.schedule.round_seconds;
    cost.long_run_seconds = run.schedule.needs_long_run ? 2 * run.schedule.long_run_seconds : 0;
    if (run.series.status > Status::measured)
      cost.exclusion = "it did not run: " + first_clause(run.series.reason);
  }
}

void add_noise(const Side& program, const Experiment& experiment, double seconds,
               std::vector<CaseCost>& cases) {
  constexpr std::size_t fewest_rounds = 4;
  constexpr std::size_t enough_rounds = 2UL * placements_a_cycle;
  std::map<std::string, CaseCost*> own;
  std::vector<std::string> names;
  for (CaseCost& each : cases) {
    if (each.target != program.launch.name || !each.exclusion.empty() || each.round_seconds == 0)
      continue;
    own[each.name] = &each;
    names.push_back(each.name);
  }
  if (names.empty()) return;
  const auto need = [](const CaseSeries& series) -> std::optional<NextJob> {
    const bool needs_long_run = series.schedule.needs_long_run && series.sides[1].long_runs.empty();
    if (needs_long_run && rounds_of(series) >= placements_a_cycle)
      return NextJob{JobKind::long_run};
    return rounds_of(series) < enough_rounds ? std::optional(NextJob()) : std::nullopt;
  };
  const std::vector<Run> runs =
      measure({program, program}, names, experiment, {need, {seconds, 0, false}});
  for (std::size_t i = 0; i < names.size(); ++i) {
    CaseCost& cost = *own.at(names[i]);
    const CaseRun& after = runs[1].cases[i];
    const std::vector<double> ratios =
        stats::log_ratios(runs[0].cases[i].series.rounds, after.series.rounds);
    if (ratios.size() < fewest_rounds || !after.is_measured() || !runs[0].cases[i].is_measured()) {
      const std::string reason = first_clause(after.series.reason + runs[0].cases[i].series.reason);
      if (!reason.empty()) cost.exclusion = "it did not run: " + reason;
      continue;
    }
    cost.noise = stats::trimmed_mean(ratios).scatter(ratios.size());
    cost.round_seconds = after.schedule.round_seconds;
    cost.long_run_seconds = after.schedule.needs_long_run ? after.schedule.long_run_seconds : 0;
    if (!after.series.long_runs.empty()) cost.long_run_noise = after.series.long_runs.front().error;
  }
}

}  // namespace

TrialPrograms::TrialPrograms(const Request& request) : build_(fs::canonical(request.build)) {
  std::vector<CMakeProgram> targets = request.targets;
  if (request.takes_release) {
    announce("building " + join(names_of(targets), ", ") + " for Release, in a folder of its own");
    const fs::path worker = build_ / targets.front().file;
    build_ = fs::canonical(release_.emplace().path());
    configure_release(worker, build_);
    const std::vector<std::string> wanted = names_of(targets);
    targets = benchmark_targets(build_);
    std::erase_if(targets, [&](const CMakeProgram& each) {
      return !std::ranges::contains(wanted, each.target);
    });
    build_targets(build_, wanted);
  }
  for (const CMakeProgram& each : targets) {
    if (!MappedFile(build_ / each.file).bytes().contains(protocol::endpoint_variable))
      relinked_.push_back(each.target);
  }
  try {
    if (!relinked_.empty()) {
      show_status("linking the benchmarks to Lockstep, for the trial");
      link_to_lockstep(build_, relinked_);
    }
    start_all(request, targets);
  } catch (const Error&) {
    restore();
    throw;
  }
}

TrialPrograms::~TrialPrograms() {
  restore();
}

bool TrialPrograms::runs_here(const Side& program) const {
  return program.launch.directory != build_;
}

void TrialPrograms::start_all(const Request& request, const std::vector<CMakeProgram>& targets) {
  for (const CMakeProgram& each : targets) {
    try {
      programs_.push_back(
          probe_where_it_works(request.side_of(each.target, build_ / each.file), build_, request));
    } catch (const Error& error) {
      if (request.needs_all) throw;
      announce(std::string("left out: ") + error.what());
    }
  }
}

void TrialPrograms::restore() noexcept {
  if (relinked_.empty() || release_) return;
  try {
    unlink_from_lockstep(build_, relinked_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the next configuring does the same.
  }
}

std::vector<CaseCost> try_cases(const std::vector<Side>& programs, const Experiment& experiment,
                                double seconds) {
  std::vector<CaseCost> cases;
  const Clock::time_point start = Clock::now();
  for (std::size_t i = 0; i < programs.size(); ++i) {
    announce(std::format("timing {}: {}", programs[i].launch.name,
                         counted(programs[i].cases.size(), "case")));
    const double left = std::max(0.0, seconds - Seconds(Clock::now() - start).count());
    add_costs(programs[i], experiment, left / static_cast<double>(programs.size() - i), cases);
  }
  const Forecast without_noise = forecast_for(cases);
  for (const Side& program : programs) {
    const auto own = without_noise.by_target.find(program.launch.name);
    if (own == without_noise.by_target.end() || own->second == 0) continue;
    announce("comparing " + program.launch.name + " with itself");
    add_noise(program, experiment, 2 * seconds * own->second / without_noise.seconds, cases);
  }
  return cases;
}

}  // namespace lockstep::init
