#include "commands/past_runs.hpp"

#include <set>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/build_steps.hpp"
#include "build/withheld.hpp"
#include "commands/diffing.hpp"
#include "commands/recording.hpp"
#include "judge/trimmed.hpp"

namespace lockstep {
namespace {

constexpr const char* bisect_build_folder = "build-bisect";

std::string build_command(const Recipe& recipe) {
  if (!recipe.command.empty() || recipe.empty()) return recipe.command;
  std::string command = "cmake -S " + shell_quote(recipe.source_dir) + " -B " + bisect_build_folder;
  for (const auto& [name, value] : recipe.cmake_options) {
    if (name == "CMAKE_GENERATOR" || is_withheld(value)) continue;
    command.append(" ").append(
        shell_quote(std::string("-D").append(name).append("=").append(value)));
  }
  return command + " && cmake --build " + bisect_build_folder + " --parallel $(nproc)";
}

std::string flags_for(const Side& side, const Recipe& recipe) {
  std::string worker = recipe.worker.empty() ? "WORKER" : recipe.worker;
  if (recipe.command.empty() && !recipe.empty()) worker = fs::path(bisect_build_folder) / worker;
  std::string flags = side.command.empty() ? "--worker " + shell_quote(worker)
                                           : "--command " + shell_quote(side.title());
  std::vector<std::string> launcher = side.launcher;
  for (std::string& word : launcher) word = shell_quote(word);
  if (!launcher.empty()) flags += " --launcher " + shell_quote(hide_secrets(join(launcher, " ")));
  for (const auto& [name, value] : side.environment) {
    flags += " --env " + shell_quote(name + "=" + hide_secrets(name, value));
  }
  return flags;
}

PastFigure figure_of(const std::string& name, const SideSeries& series, double cost) {
  const std::string iteration = attribute_of(series, "iteration");
  Unit unit{"", (iteration.empty() ? "iteration" : iteration) + "s/s", true};
  if (series.workload.unit) {
    unit = *series.workload.unit;
  } else if (const auto scale = in_own_unit(name, series, 1.0); scale > 0) {
    unit.name = attribute_of(series, "unit");
    unit.more_is_better = unit.name.ends_with("/s");
    unit.scale = unit.more_is_better ? *scale : 1 / *scale;
  }
  return {name, series.workload.revision, cost, unit.name, unit.scale, unit.more_is_better};
}

}  // namespace

PastRun begin_run(const Side* side, const BuildHints& hints, const std::string& label,
                  const fs::path& history) {
  const Origin origin = trace_origin(side == nullptr ? "" : side->worker, hints, ".");
  const Recipe recipe = for_storing(origin);
  PastRun run{time_stamp(), "", false, label, {}, build_command(recipe), "", {}};
  if (side != nullptr) run.flags = flags_for(*side, recipe);
  if (origin.repository) {
    run.commit = origin.repository->find_commit("HEAD").value_or("");
    run.dirty = origin.repository->is_dirty(history) ||
                (side != nullptr && changed_since_built(steps_behind(side->worker), origin.root));
  }
  return run;
}

void add_figures(PastRun& run, const Result& result) {
  run.fingerprint = result.fingerprint;
  for (const CaseResult& row : result.cases) {
    if (row.series.status == Status::measured)
      run.figures.push_back(figure_of(row.name, row.series, row.cost.typical));
  }
}

void add_figures(PastRun& run, const Reported& reported) {
  run.fingerprint = fingerprint_of(reported);
  for (const ReportedCase& each : reported.cases) {
    if (each.status != Status::measured) continue;
    run.figures.push_back(figure_of(each.name, series_of(each), stats::median(each.costs)));
  }
}

void add_figures(PastRun& run, const Comparison& comparison) {
  run.fingerprint = comparison.new_fingerprint;
  std::set<std::string> seen;  // Live rows come first, and a stored one is then of the old side.
  for (const CaseVerdict& row : comparison.cases) {
    if (row.basis == Basis::compiled || !seen.insert(row.name).second) continue;
    if (row.new_side.status == Status::measured && row.new_seconds) {
      run.figures.push_back(figure_of(row.name, row.new_side, *row.new_seconds));
    }
  }
}

}  // namespace lockstep
