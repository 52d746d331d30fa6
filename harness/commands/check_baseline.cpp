#include "commands/check_baseline.hpp"

#include <fmt/format.h>

#include <optional>
#include <vector>

#include "commands/check_stored.hpp"
#include "explain/explain.hpp"
#include "measure/alone.hpp"
#include "measure/network.hpp"
#include "measure/side_by_side.hpp"
#include "sides/kernels.hpp"
#include "sides/recorded_side.hpp"

namespace lockstep {
namespace {

Comparison check_stored_alone(const CheckRequest& request, const ProbedSide& new_side,
                              const StoredBaseline& stored) {
  const Experiment& experiment = request.experiment;
  Run today = run_beside_itself(new_side, experiment);
  const auto is_selected = experiment.selection.matcher();
  for (const CaseRun& old_case : stored.baseline.run.cases) {
    if (is_selected(old_case.name) && !new_side.has_case(old_case.name))
      today.cases.push_back({old_case.name});
  }

  const StoredFigures figures(stored.baseline, experiment, request.drifts(today.fingerprint),
                              static_cast<int>(today.cases.size()));
  Comparison comparison = figures.compare_alone(today);
  comparison.old_side.name = "the figures in " + stored.path.string();
  if (experiment.rules.memory_limit)
    comparison.memory.verdict = Verdict::undecided;  // None is stored.
  comparison.notes.emplace_back(
      "The baseline's program could not be run: no --build says how to build it.\n"
      "To compare live, record with --build, from a clean git checkout.");
  return comparison;
}

Comparison check_both_questions(const CheckRequest& request, const ProbedSide& old_side,
                                const ProbedSide& new_side, const Baseline& baseline) {
  const Experiment& experiment = request.experiment;
  // The worker is the one that was recorded, so whatever differs now is the system's doing.
  const std::vector<Difference> system_changes =
      differences(baseline.run.fingerprint, old_side.fingerprint);
  StoredRole role = system_changes.empty() ? StoredRole::remark : StoredRole::can_fail;
  if (request.gate_system) role = StoredRole::gates;

  auto [comparison, old_run, tests] =
      compare_live(old_side, new_side, experiment, role == StoredRole::remark ? 1 : 2);
  comparison.system_changes = system_changes;
  const StoredFigures figures(baseline, experiment, request.drifts(old_run.fingerprint), tests);
  figures.add_verdicts(comparison, old_run, role);
  if (role == StoredRole::remark && are_as_recorded(request.old_side.own_settings, baseline)) {
    figures.confirm_slowdowns(comparison, old_side);
  }
  add_stored_traffic(comparison, baseline, old_side, old_run, role != StoredRole::remark,
                     experiment.method);
  return comparison;
}

}  // namespace

void fail_without_baseline(const BaselineFolder& baselines, const Fingerprint& print,
                           const std::string& record_command) {
  std::string cause = fmt::format("{} has no baseline{} for: {}", baselines.path().string(),
                                  baselines.label().empty() ? "" : " labelled " + baselines.label(),
                                  describe(print.shape));
  for (const StoredBaseline& other : baselines.all()) {
    cause += "\n  there is one for: " + (other.baseline.run.cases.empty()
                                             ? "--resources-only"
                                             : describe(other.baseline.run.fingerprint.shape));
  }
  throw Error(ExitCode::absent, cause, "Record one, and commit it: " + record_command);
}

Comparison check_baseline(const CheckRequest& request, const BaselineFolder& baselines) {
  const ProbedSide new_side = probe(request.new_side);
  // The key is the old side's, in case the new one's launcher or settings are what is under test.
  OldSideSpec spec = request.old_side;
  const bool launched_alike = spec.like.launcher == request.new_side.launcher &&
                              spec.like.environment == request.new_side.environment;
  const Fingerprint key = launched_alike ? new_side.fingerprint : probe(spec.like).fingerprint;

  spec.baseline = baselines.find(key);
  const bool same_hardware = spec.baseline.has_value();
  if (!spec.baseline && !request.gate_system)
    spec.baseline = baselines.find_from_other_hardware(key);
  if (!spec.baseline) fail_without_baseline(baselines, key, request.record_command);
  const StoredBaseline& stored = *spec.baseline;
  const std::string foreign =
      stored.path.string() +
      " is from other hardware, so its figures say nothing about this system.";

  if (has_only_figures(stored.baseline, spec.hints)) {
    if (same_hardware) return check_stored_alone(request, new_side, stored);
    throw Error(ExitCode::absent, foreign, "Record one here: " + request.record_command);
  }

  const OldSide old_side = resolve_old_side(spec, new_side, request.experiment.selection);
  Comparison comparison =
      same_hardware ? check_both_questions(request, old_side.probed, new_side, stored.baseline)
                    : compare_live(old_side.probed, new_side, request.experiment).comparison;
  if (!same_hardware) comparison.notes.emplace_back(foreign);
  explain::add_explanations(comparison, {old_side.probed, new_side}, request.experiment);
  comparison.old_side.name = old_side.description;
  return comparison;
}

Comparison check_commit(const CheckRequest& request) {
  const ProbedSide new_side = probe(request.new_side);
  const OldSide old_side =
      resolve_old_side(request.old_side, new_side, request.experiment.selection);
  Comparison comparison = compare_live(old_side.probed, new_side, request.experiment).comparison;
  explain::add_explanations(comparison, {old_side.probed, new_side}, request.experiment);
  comparison.old_side.name = old_side.description;
  return comparison;
}

Comparison check_kernels(const CheckRequest& request, const BaselineFolder& baselines) {
  const Run today = kernels_of(request.new_side);
  const std::optional<StoredBaseline> stored = baselines.find_with_kernels(today.resources.kernels);
  if (!stored) {
    throw Error(ExitCode::absent,
                fmt::format("{} has no baseline{} with kernels for {}", baselines.path().string(),
                            baselines.label().empty() ? "" : " labelled " + baselines.label(),
                            architectures_of(today.resources.kernels)),
                "Record one, and commit it: " + request.record_command);
  }
  // A timed baseline knows much more of its system, which has no counterpart here.
  Resources before{
      stored->baseline.run.resources.kernels, stored->baseline.run.fingerprint.software, {}};
  std::erase_if(before.toolchain,
                [&](const auto& fact) { return !today.resources.toolchain.contains(fact.first); });
  return compare_kernels(run_of_kernels("the kernels in " + stored->path.string(), before), today,
                         request.experiment.selection, request.experiment.rules);
}

Comparison check_kernels_of_commit(const CheckRequest& request) {
  const Run today = kernels_of(request.new_side);
  const OldSide built = build_old_side(request.old_side, false);
  Run before = kernels_of(built.probed.side);
  before.name = built.description;
  return compare_kernels(before, today, request.experiment.selection, request.experiment.rules);
}

}  // namespace lockstep
