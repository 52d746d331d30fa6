#include "commands/checking.hpp"

#include <fmt/core.h>

#include "commands/comparing.hpp"
#include "commands/network.hpp"
#include "commands/running.hpp"
#include "commands/stored.hpp"
#include "judge/kernel_resources.hpp"
#include "measure/selection.hpp"
#include "sides/old_side.hpp"
#include "sides/recorded_side.hpp"

namespace lockstep {
namespace {

Comparison check_stored_alone(const ProbedSide& new_side, const StoredBaseline& stored,
                              const Settings& settings) {
  const Clock::time_point start = Clock::now();
  Result today = run_beside_itself(new_side, settings);
  const auto is_selected = name_filter(settings);
  for (const StoredCase& old_case : stored.baseline.cases) {
    if (is_selected(old_case.name) && !new_side.has_case(old_case.name)) {
      today.cases.push_back({old_case.name, {}, {}});
    }
  }

  Comparison comparison;
  comparison.old_name = "the figures in " + stored.path.string();
  comparison.new_name = new_side.side.title();
  comparison.source = source_of(new_side.side);
  comparison.old_fingerprint = stored.baseline.fingerprint;
  comparison.new_fingerprint = new_side.fingerprint;
  comparison.new_hosts = new_side.hosts;
  comparison.notes = today.notes;
  // The notes on the new side's kernels are among those already.
  resources::add_to_timed(comparison, {stored.baseline.kernels, {}, {}}, {today.kernels, {}, {}},
                          settings.limits);
  comparison.seconds = Seconds(Clock::now() - start).count();
  add_stored_verdicts(comparison, stored.baseline, today, StoredRole::alone, settings,
                      static_cast<int>(today.cases.size()));
  add_stored_traffic(comparison, stored.baseline, new_side, today, true, settings);
  if (settings.memory_limit) comparison.memory.verdict = Verdict::undecided;  // None is stored.
  return comparison;
}

Comparison check_both_questions(const OldSide& old_side, const ProbedSide& new_side,
                                const Baseline& baseline, const CheckRequest& request,
                                const Settings& settings) {
  // The worker is the one that was recorded, so whatever differs now is the system's doing.
  const std::vector<Difference> system_changes =
      differences(baseline.fingerprint, old_side.probed.fingerprint);
  StoredRole role = system_changes.empty() ? StoredRole::remark : StoredRole::can_fail;
  if (request.gate_system) role = StoredRole::gates;

  LiveComparison live =
      compare(old_side.probed, new_side, settings, role == StoredRole::remark ? 1 : 2);
  live.comparison.system_changes = system_changes;
  add_stored_verdicts(live.comparison, baseline, live.old_result, role, settings, live.tests);
  if (role == StoredRole::remark && are_as_recorded(request.old_side.own_settings, baseline)) {
    confirm_stored_slowdowns(live.comparison, baseline, old_side.probed, settings, live.tests);
  }
  add_stored_traffic(live.comparison, baseline, old_side.probed, live.old_result,
                     role != StoredRole::remark, settings);
  return live.comparison;
}

}  // namespace

void fail_without_baseline(const BaselineFolder& baselines, const Fingerprint& print,
                           const std::string& record_command) {
  std::string cause = fmt::format("{} has no baseline{} for: {}", baselines.path().string(),
                                  baselines.label().empty() ? "" : " labelled " + baselines.label(),
                                  describe(print.shape));
  for (const StoredBaseline& other : baselines.all()) {
    cause += "\n  there is one for: " + (other.baseline.cases.empty()
                                             ? "--resources-only"
                                             : describe(other.baseline.fingerprint.shape));
  }
  throw Error(ExitCode::absent, cause, "Record one, and commit it: " + record_command);
}

Comparison check_baseline(const CheckRequest& request, const BaselineFolder& baselines,
                          const Settings& settings) {
  const ProbedSide new_side = probe(request.new_side, settings);
  // The key is the old side's, in case the new one's launcher or settings are what is under test.
  OldSideSpec spec = request.old_side;
  const bool launched_alike = spec.like.launcher == request.new_side.launcher &&
                              spec.like.environment == request.new_side.environment;
  const Fingerprint key =
      launched_alike ? new_side.fingerprint : probe(spec.like, settings).fingerprint;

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
    if (!same_hardware)
      throw Error(ExitCode::absent, foreign, "Record one here: " + request.record_command);
    Comparison comparison = check_stored_alone(new_side, stored, settings);
    comparison.notes.emplace_back(
        "The baseline's program could not be run: no --build says how to build it.\n"
        "To compare live, record with --build, from a clean git checkout.");
    return comparison;
  }

  const OldSide old_side = resolve_old_side(spec, new_side, settings);
  Comparison comparison =
      same_hardware ? check_both_questions(old_side, new_side, stored.baseline, request, settings)
                    : compare(old_side.probed, new_side, settings).comparison;
  if (!same_hardware) comparison.notes.push_back(foreign);
  comparison.old_name = old_side.description;
  return comparison;
}

Comparison check_commit(const CheckRequest& request, const Settings& settings) {
  const ProbedSide new_side = probe(request.new_side, settings);
  const OldSide old_side = resolve_old_side(request.old_side, new_side, settings);
  Comparison comparison = compare(old_side.probed, new_side, settings).comparison;
  comparison.old_name = old_side.description;
  return comparison;
}

}  // namespace lockstep
