#include "study/record_sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "build/kept_worker.hpp"
#include "measure/alone.hpp"
#include "measure/network.hpp"
#include "side/layouts.hpp"
#include "side/old_side.hpp"
#include "side/project_files.hpp"
#include "side/recorded_side.hpp"
#include "side/selection.hpp"
#include "side/used_files.hpp"

namespace lockstep {
namespace {

/// A copy of a wrapper would start tomorrow's build, and find it the same as itself.
void refuse_wrapper(const Side& probed) {
  std::error_code elsewhere;
  if (fs::equivalent(probed.side.worker, probed.executable, elsewhere)) return;
  throw Error(ExitCode::usage,
              fmt::format("{} only starts the real worker, {}", probed.side.worker.string(),
                          probed.executable.string()),
              "Record that one, and put the wrapper in --launcher.");
}

void describe_origin(Baseline& baseline, const LaunchSpec& side, const ProjectTree& project,
                     const BaselineFolder& baselines) {
  baseline.worker_name = side.worker.filename();
  baseline.recipe = for_storing(project);
  if (!project.repository) return;
  baseline.commit = project.repository->find_commit("HEAD").value_or("");
  baseline.dirty = project.repository->is_dirty(baselines.path());
}

/// Notes all that is known before measuring, and keeps the worker. A command may need any file, so
/// none is kept.
void describe_side(Baseline& baseline, const Side& probed, const BuildFlags& hints,
                   const BaselineFolder& baselines, const Selection& selection) {
  const LaunchSpec& side = probed.side;
  if (!side.is_command()) refuse_wrapper(probed);
  const ProjectTree project = project_of_program(side.worker, hints, baselines.path());
  describe_origin(baseline, side, project, baselines);
  const std::string commit = rebuild_obstacle(baseline) ? "" : baseline.commit;
  const UsedFiles used =
      side.is_command() && commit.empty() ? UsedFiles() : files_used_by(probed, selection);
  baseline.identity = identify(probed, project, commit, used);
  if (side.is_command()) return;
  baseline.worker_id =
      keep_worker(side.worker, side.environment, probed.is_linked ? layouts_for(side) : Layouts(),
                  KeptFor::baseline, project_outputs(used, project))
          .id;
}

/// Empty if it can be rebuilt.
std::string note_on_rebuilding(const Baseline& baseline) {
  const std::optional<std::string> obstacle = rebuild_obstacle(baseline);
  if (!obstacle) return "";
  if (has_only_figures(baseline, {})) {
    return "A check will have only these figures to go by, which show large changes alone: " +
           *obstacle + ".";
  }
  return (baseline.worker_name.empty()
              ? "every check will fail, as this program cannot be rebuilt: "
              : "Where the cache lacks this worker, a check will fail, as it cannot be rebuilt: ") +
         *obstacle + ".";
}

/// Or the change's effect would be learnt as drift, and never be reported.
void require_same_system(const Baseline& baseline, const Side& side) {
  const std::vector<Difference> changes = differences(baseline.run.fingerprint, side.fingerprint);
  if (changes.empty()) return;
  throw Error(
      ExitCode::usage,
      fmt::format("the system has changed since the baseline: {} went from '{}' to '{}'",
                  changes.front().name, changes.front().old_value, changes.front().new_value),
      "Record a new baseline, without --add.");
}

Run without_failures(Run results) {
  for (const CaseRun& each : results.cases) {
    if (each.series.status != Status::failed) continue;
    throw Error(ExitCode::failed, each.name + " failed: " + each.series.reason,
                "Nothing was recorded. --filter can leave that case out.");
  }
  if (exit_code(results) == ExitCode::pass) return results;
  throw Error(ExitCode::absent, "no case in " + results.name + " has a figure");
}

}  // namespace

Recordable recordable_side(const Side& side, const BuildFlags& hints, const RecordRequest& request,
                           const BaselineFolder& baselines, const Experiment& experiment) {
  const auto first_run = [&](Baseline& baseline, const std::optional<StoredBaseline>& existing) {
    constexpr std::size_t surveys = 3;  // So that no other job's burst is stored as a share.
    if (existing) account_for_loss(*existing, select_cases({side}, experiment.selection), request);

    // A filter that was meant for the accepted case must not cost the others their gate.
    Experiment whole = experiment;
    if (existing && !request.drop_others) {
      for (const CaseRun& stored : existing->baseline.run.cases)
        whole.selection.also.insert(stored.name);
    }
    describe_side(baseline, side, hints, baselines, whole.selection);
    Run run = whole.selection.also.empty() ? run_within_budget(side, whole)
                                           : run_beside_itself(side, whole);
    if (const std::string note = note_on_rebuilding(baseline); !note.empty()) {
      run.notes.emplace_back(note).is_warning =
          baseline.worker_name.empty() && !has_only_figures(baseline, {});
    }
    if (exit_code(run) == ExitCode::pass) add_traffic(run, side, surveys, whole.method);
    return run;
  };
  const auto further_run = [&](const StoredBaseline& existing) {
    const OldSide recorded =
        has_only_figures(existing.baseline, hints)
            ? OldSide{side, ""}
            : resolve_old_side({side.side, {}, hints, existing}, side, experiment.selection);
    require_same_system(existing.baseline, recorded.probed);
    return run_within_budget(recorded.probed, experiment);
  };
  return {side.fingerprint, {}, first_run, further_run};
}

Recordable recordable_files(const Run& results, const RecordRequest& request,
                            const Selection& selection) {
  const auto first_run = [&](Baseline& baseline, const std::optional<StoredBaseline>& existing) {
    without_failures(results);
    if (!existing || request.drop_others) return results;
    account_for_loss(*existing, results.case_names(), request);
    std::ranges::copy_if(existing->baseline.run.cases, std::back_inserter(baseline.run.cases),
                         [is_selected = selection.matcher()](const CaseRun& stored) {
                           return !is_selected(stored.name);
                         });
    return results;
  };
  return {results.fingerprint, {}, first_run, [&](const StoredBaseline&) {
            return without_failures(results);
          }};
}

Recordable recordable_kernels(const Run& kernels, const LaunchSpec& side, const BuildFlags& hints,
                              const BaselineFolder& baselines) {
  const auto first_run = [&](Baseline& baseline,
                             const std::optional<StoredBaseline>& /*existing*/) {
    describe_origin(baseline, side, project_of_program(side.worker, hints, baselines.path()),
                    baselines);
    baseline.recipe = {};  // Nothing is ever rebuilt from it.
    return kernels;
  };
  return {kernels.fingerprint, kernels.resources.kernels, first_run, {}};
}

}  // namespace lockstep
