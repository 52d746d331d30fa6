#include "study/check.hpp"

#include <fmt/format.h>

#include <optional>
#include <vector>

#include "cli/old_terms.hpp"
#include "explain/explain.hpp"
#include "measure/alone.hpp"
#include "measure/network.hpp"
#include "side/gpu_kernels.hpp"
#include "side/recorded_side.hpp"
#include "study/compare_sides.hpp"
#include "study/gate_terms.hpp"
#include "study/stored_figures.hpp"

namespace lockstep {
namespace {

using commands::terms_of_baseline;
using commands::terms_of_commit;

Comparison check_stored_alone(const CheckRequest& request, const Experiment& experiment,
                              const Side& new_side, const StoredBaseline& stored) {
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
    comparison.memory.set_verdict(Verdict::undecided);  // None is stored.
  comparison.notes.emplace_back(
      "The baseline's program could not be run: no --build says how to build it.\n"
      "To compare live, record with --build, from a clean git checkout.");
  return comparison;
}

Comparison check_both_questions(const CheckRequest& request, const Experiment& experiment,
                                const Side& old_side, const Side& new_side,
                                const Baseline& baseline) {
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

Comparison compare_kernels_under(const std::optional<Experiment>& old_terms, const Run& before,
                                 const Run& today, const CheckRequest& request) {
  GateTerms terms(request.experiment, old_terms, entries_of(today.resources.kernels));
  terms.learn_old_cases(entries_of(before.resources.kernels));
  Comparison comparison =
      compare_kernels(before, today, terms.experiment().selection, terms.experiment().rules);
  terms.report(comparison, nullptr);
  return comparison;
}

/// The program still runs once, so that a case which fails is not merged.
Comparison check_new_program(const Side& new_side, Experiment experiment) {
  Side nothing = new_side;
  nothing.cases.clear();
  experiment.method.as_built = true;
  experiment.method.survey_network = false;
  experiment.rules.memory_limit.reset();
  Comparison comparison = compare_live(nothing, new_side, experiment).comparison;
  GateTerms(experiment, std::nullopt, {}).report(comparison, nullptr);
  return comparison;
}

/// Adds what a comparison with a commit has to say of that commit.
Comparison with_commit(Comparison comparison, const OldCommit& old, const CheckRequest& request,
                       const Notes& notes) {
  const LaunchSpec& like = request.old_side.like;
  comparison.old_side.name =
      old.description + (old.has_program ? "" : ", which lacks this program");
  comparison.against = old.tree->order().commit;
  comparison.is_same_commit = old.is_todays && like.launcher == request.new_side.launcher &&
                              like.environment == request.new_side.environment;
  report_lost_gates(comparison, old, request.experiment.rules);
  add_notes(comparison.notes, notes);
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
  const Side new_side = probe(request.new_side);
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

  Notes notes;
  GateTerms terms(request.experiment,
                  terms_of_baseline(stored.baseline, request.flags, request.new_side.worker, notes),
                  new_side.cases);
  const Experiment& experiment = terms.experiment();
  Comparison comparison;
  if (has_only_figures(stored.baseline, spec.hints)) {
    if (!same_hardware)
      throw Error(ExitCode::absent, foreign, "Record one here: " + request.record_command);
    terms.learn_old_cases(entries_of(stored.baseline.run.cases));
    comparison = check_stored_alone(request, experiment, new_side, stored);
    terms.report(comparison, nullptr);
  } else {
    const OldSide old_side = resolve_old_side(spec, new_side, experiment.selection);
    terms.learn_old_cases(old_side.probed.cases);
    comparison = same_hardware ? check_both_questions(request, experiment, old_side.probed,
                                                      new_side, stored.baseline)
                               : compare_live(old_side.probed, new_side, experiment).comparison;
    if (!same_hardware) notes.emplace_back(foreign);
    explain::add_explanations(comparison, {old_side.probed, new_side}, experiment);
    comparison.old_side.name = old_side.description;
    terms.report(comparison, &old_side.probed);
  }
  add_notes(comparison.notes, notes);
  return comparison;
}

Comparison check_commit(const CheckRequest& request) {
  const Side new_side = probe(request.new_side);
  const OldCommit old = build_old_commit(request.old_side, new_side.fingerprint);
  Notes notes = old.notes;
  if (!old.has_program)
    return with_commit(check_new_program(new_side, request.experiment), old, request, notes);

  GateTerms terms(request.experiment,
                  terms_of_commit(old, request.flags, request.new_side.worker, notes),
                  new_side.cases);
  const Experiment& experiment = terms.experiment();
  const OldSide old_side = side_of_commit(old, request.old_side, new_side, experiment.selection);
  terms.learn_old_cases(old_side.probed.cases);
  Comparison comparison = compare_live(old_side.probed, new_side, experiment).comparison;
  explain::add_explanations(comparison, {old_side.probed, new_side}, experiment);
  terms.report(comparison, &old_side.probed);
  return with_commit(std::move(comparison), old, request, notes);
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
  Notes notes;
  Comparison comparison = compare_kernels_under(
      terms_of_baseline(stored->baseline, request.flags, request.new_side.worker, notes),
      run_of_kernels("the kernels in " + stored->path.string(), before), today, request);
  add_notes(comparison.notes, notes);
  return comparison;
}

Comparison check_kernels_of_commit(const CheckRequest& request) {
  const Run today = kernels_of(request.new_side);
  const OldCommit old = build_old_commit(request.old_side, {});
  const Run before = old.has_program ? kernels_of(old.tree->side_like(request.old_side.like))
                                     : run_of_kernels("", {});
  Notes notes = old.notes;
  const Comparison comparison = compare_kernels_under(
      terms_of_commit(old, request.flags, request.new_side.worker, notes), before, today, request);
  return with_commit(comparison, old, request, notes);
}

}  // namespace lockstep
