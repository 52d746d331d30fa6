#include "study/check.hpp"

#include <format>
#include <vector>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "measure/network.hpp"
#include "side/baselines.hpp"
#include "side/kinds.hpp"
#include "side/recorded_side.hpp"
#include "study/gate_terms.hpp"
#include "study/stored_figures.hpp"

namespace lockstep {
namespace {

/// Compares two live sides, and also holds the old one against the figures that it was recorded
/// with.
Comparison ask_both_questions(const Side& old_side, const Side& today, const FromBaseline& source,
                              const Experiment& experiment, const CheckRequest& request) {
  const Baseline& baseline = source.stored.baseline;
  // The worker is the one that was recorded, so whatever differs now is the system's doing.
  const std::vector<Difference> system_changes =
      differences(baseline.run.fingerprint, old_side.fingerprint);
  StoredRole role = system_changes.empty() ? StoredRole::remark : StoredRole::can_fail;
  if (request.gate_system) role = StoredRole::gates;

  auto [comparison, old_run, tests] =
      compare_sides({old_side, today}, experiment,
                    {.questions = role == StoredRole::remark ? 1 : 2, .times_old_side = true})
          .front();
  comparison.system_changes = system_changes;
  const StoredFigures figures(baseline, experiment, request.scope.drifts, tests);
  figures.add_verdicts(comparison, old_run, role);
  if (role == StoredRole::remark && are_as_recorded(source.own_settings, baseline))
    figures.confirm_slowdowns(comparison, old_side);
  add_stored_traffic(comparison, baseline, old_side, old_run, role != StoredRole::remark,
                     experiment.method);
  return comparison;
}

Comparison check_baseline(const Side& today, const CheckRequest& request) {
  SideSpec spec = request.old_side;
  auto& source = std::get<FromBaseline>(spec.source);
  const FoundBaseline found =
      find_baseline(today, spec, request.baselines, request.gate_system, request.record_command);
  const Baseline& baseline = found.stored.baseline;
  Notes notes;
  GateTerms terms(request.experiment,
                  terms_of_baseline(baseline, request.terms, today.launch.worker, notes),
                  today.cases);
  source.today = &today;
  source.stored = found.stored;
  spec.use.selection = terms.experiment().selection;
  const Side old_side = resolve(spec);
  terms.learn_old_cases(old_side.cases);

  const judge::Pairing::Kind pairing = pairing_of(old_side, today);
  const bool is_live = pairing == judge::Pairing::Kind::lock_step;
  if (!found.is_of_this_hardware) {
    notes.emplace_back(found.stored.path.string() +
                       " is from other hardware, so its figures say nothing about this system.");
    if (!is_live)
      throw Error(ExitCode::absent, notes.back().text,
                  "Record one here: " + request.record_command);
  }
  Comparison comparison =
      found.is_of_this_hardware && is_live
          ? ask_both_questions(old_side, today, source, terms.experiment(), request)
          : compare_sides(old_side, today, terms.experiment(), request.scope);
  if (pairing == judge::Pairing::Kind::since_baseline) {
    comparison.stored_role = StoredFigures(baseline, terms.experiment(), request.scope.drifts, 1)
                                 .describe(StoredRole::alone, baseline.run);
    comparison.notes.emplace_back(
        "The baseline's program could not be run: no --build says how to build it.\n"
        "To compare live, record with --build, from a clean git checkout.");
  }
  terms.report(comparison, old_side);
  add_notes(comparison.notes, notes);
  return comparison;
}

/// A program that the commit lacks still runs once, so that a case which fails is not merged.
Experiment for_new_program(Experiment experiment) {
  experiment.method.as_built = true;
  experiment.method.survey_network = false;
  experiment.rules.memory_limit.reset();
  return experiment;
}

/// `others` starts empty, and gets the other ways to configure the old side. `way` is one of those.
Comparison compare_with_commit(const Side& today, const CheckRequest& request,
                               std::vector<OtherChoices>& others, const OtherChoices& way = {}) {
  SideSpec spec = request.old_side;
  auto& source = std::get<FromCommit>(spec.source);
  source.other_choices = way;
  Notes notes;
  GateTerms terms(for_new_program(request.experiment), std::nullopt, {});
  source.today = &today;
  source.selection_for = [&](const Side& built) {
    if (built.commit.value().has_program)
      terms =
          GateTerms(request.experiment,
                    terms_of_commit(built, request.terms, today.launch.worker, notes), today.cases);
    return terms.experiment().selection;
  };
  const Side old_side = resolve(spec);
  const OldCommit& commit = old_side.commit.value();
  terms.learn_old_cases(old_side.cases);

  if (others.empty() && commit.has_program) others = commit.other_choices;
  Comparison comparison = compare_sides(old_side, today, terms.experiment(),
                                        {.questions = 1 + static_cast<int>(others.size())});
  terms.report(comparison, old_side);
  comparison.against = commit.hash;
  comparison.configuration = commit.configuration;
  comparison.is_same_commit = commit.is_todays && are_started_alike(spec.launch, today.launch);
  report_lost_gates(comparison, commit, request.experiment.rules);
  add_notes(comparison.notes, commit.notes);
  add_notes(comparison.notes, notes);
  return comparison;
}

/// Where it is not known whether a setting is the user's choice or the change's, the change has to
/// pass either way.
Comparison check_commit(const Side& today, const CheckRequest& request) {
  std::vector<OtherChoices> others;
  Comparison worst = compare_with_commit(today, request, others);
  for (const OtherChoices& way : others) {
    const Verdict verdict = overall_verdict(worst);
    if (verdict <= Verdict::slower) break;
    announce(std::format("{} So it also has to pass if {}.", way.doubt, way.reading));
    try {
      Comparison other = compare_with_commit(today, request, others, way);
      const bool is_worse = overall_verdict(other) < verdict || has_row(other, fails_undecided);
      if (!is_worse || overall_verdict(other) > Verdict::undecided) continue;
      other.notes.emplace_back(std::format("{} This is the result if {}.", way.doubt, way.reading));
      worst = std::move(other);
    } catch (const BuildError& error) {
      // No one can have configured the commit in a way that does not build.
      if (error.build->state == Build::State::missing) throw;
    }
  }
  return worst;
}

}  // namespace

Comparison check(const Side& today, const CheckRequest& request) {
  return std::holds_alternative<FromCommit>(request.old_side.source)
             ? check_commit(today, request)
             : check_baseline(today, request);
}

std::string build_old_sides(const Side& today, const CheckRequest& request) {
  SideSpec spec = request.old_side;
  if (auto* source = std::get_if<FromCommit>(&spec.source)) {
    source->today = &today;
    const Side built = resolve(spec, Stage::built);
    for (const OtherChoices& way : built.commit.value().other_choices) {
      source->other_choices = way;
      try {
        resolve(spec, Stage::built);
      } catch (const BuildError& error) {
        announce(std::format("The commit does not build if {}.", way.reading));
      }
    }
    return "The cache has " + built.description + ".\n";
  }
  auto& source = std::get<FromBaseline>(spec.source);
  source.today = &today;
  std::string text;
  bool any = false;
  ExitCode code = ExitCode::absent;
  for (const StoredBaseline& stored : request.baselines.all()) {
    if (!may_be_run_for(stored.baseline, today.launch)) continue;
    try {
      source.stored = stored;
      resolve(spec, Stage::built);
      text += "The cache has the worker of " + stored.path.string() + ".\n";
      any = true;
    } catch (const Error& obstacle) {
      text += "For " + stored.path.string() + ", " + obstacle.full_text() + "\n";
      code = obstacle.code();
    }
  }
  if (any) return text;
  throw Error(code,
              text.empty() ? request.baselines.path().string() + " has no baseline" : trim(text));
}

}  // namespace lockstep
