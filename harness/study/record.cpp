#include "study/record.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "measure/alone.hpp"
#include "measure/network.hpp"
#include "model/answer.hpp"
#include "model/dates.hpp"
#include "side/baselines.hpp"
#include "side/kinds.hpp"
#include "side/selection.hpp"
#include "stats/balance.hpp"

namespace lockstep {
namespace {

bool is_same_work(const Workload& first, const Workload& second) {
  return first.revision == second.revision &&
         first.unit.value_or(Unit()).cost_unit == second.unit.value_or(Unit()).cost_unit;
}

void add_repeats(StoredBaseline& existing, const Run& run) {
  std::map<std::string_view, const CaseRun*> added;
  for (const CaseRun& each : run.cases) {
    if (each.is_measured()) added[each.name] = &each;
  }
  bool any_news = traits_of(run.source).is_measured_here;
  for (CaseRun& stored : existing.baseline.run.cases) {
    const auto found = added.find(stored.name);
    if (found == added.end() ||
        !is_same_work(found->second->series.workload, stored.series.workload))
      continue;
    const std::vector<double>& costs = found->second->repeats;
    any_news = any_news || std::ranges::none_of(stored.repeats, [&](double cost) {
                 return std::abs(cost / costs.front() - 1) < 1e-9;
               });
    stored.repeats.append_range(costs);
  }
  existing.baseline.recorded.push_back(time_stamp());
  if (any_news) return;
  // The same file again would be learnt as a machine without noise.
  throw Error(
      ExitCode::usage,
      std::format("{} has no new figure for any case of {}", run.name, existing.path.string()),
      "--add takes a separate run of the same benchmark.");
}

/// Says what replacing a baseline with one of these cases drops: other cases, and added runs.
/// Throws instead if the request does not accept that.
std::string account_for_loss(const StoredBaseline& existing, const std::vector<std::string>& names,
                             const RecordRequest& request) {
  constexpr std::size_t max_named = 10;
  const std::set<std::string> kept(names.begin(), names.end());
  std::vector<std::string> lost = existing.baseline.run.case_names();
  std::erase_if(lost, [&](const std::string& name) { return kept.contains(name); });
  const std::size_t added_runs = existing.baseline.recorded.size() - 1;
  const bool is_accepted = !request.reason.empty() || (request.drop_others && added_runs == 0);
  if (lost.size() > max_named) {
    lost[max_named] = counted(lost.size() - max_named, "more case");
    lost.resize(max_named + 1);
  }
  if (added_runs > 0) lost.push_back(counted(added_runs, "added run"));
  if (lost.empty()) return "";
  if (is_accepted) return "\nThat dropped " + join(lost, ", ") + ".";
  throw Error(ExitCode::usage,
              std::format("this would drop {} from {}", join(lost, ", "), existing.path.string()),
              "Give a --reason to replace that baseline, or a --label to record beside it.");
}

/// Otherwise the change's effect would be learnt as drift, and never be reported.
void require_same_system(const Baseline& baseline, const Side& side) {
  const std::vector<Difference> changes = differences(baseline.run.fingerprint, side.fingerprint);
  if (changes.empty()) return;
  throw Error(
      ExitCode::usage,
      std::format("the system has changed since the baseline: {} went from '{}' to '{}'",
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

/// Figures that are read cannot be had again for the cases that are not selected. So those stay in
/// the `baseline` as `existing` has them.
Run read_first_run(const Run& figures, Baseline& baseline,
                   const std::optional<StoredBaseline>& existing, const RecordRequest& request,
                   const Selection& selection) {
  if (figures.cases.empty()) return figures;  // All GPU kernels are stored, whatever the filter.
  Run results = without_failures(selected(figures, selection));
  if (!existing || request.drop_others) return results;
  account_for_loss(*existing, results.case_names(), request);
  std::ranges::copy_if(existing->baseline.run.cases, std::back_inserter(baseline.run.cases),
                       [is_selected = selection.matcher()](const CaseRun& stored) {
                         return !is_selected(stored.name);
                       });
  return results;
}

Run first_run(const Side& side, Baseline& baseline, const std::optional<StoredBaseline>& existing,
              const RecordRequest& request, const BaselineFolder& baselines,
              Experiment experiment) {
  constexpr std::size_t surveys = 3;  // Then no other job's burst is stored as a share.
  Selection& selection = experiment.selection;
  if (!can_be_run(side)) {
    describe_side(baseline, side, request.flags, baselines, selection);
    return read_first_run(side.figures.value(), baseline, existing, request, selection);
  }
  if (existing) account_for_loss(*existing, select_cases({side}, selection), request);
  // A filter that was meant for the accepted case must not cost the others their gate.
  if (existing && !request.drop_others) {
    for (const CaseRun& stored : existing->baseline.run.cases) selection.also.insert(stored.name);
  }
  const Notes notes = describe_side(baseline, side, request.flags, baselines, selection);
  Run run = selection.also.empty() ? run_within_budget(side, experiment)
                                   : run_beside_itself(side, experiment);
  add_notes(run.notes, notes);
  if (exit_code(run) == ExitCode::pass) add_traffic(run, side, surveys, experiment.method);
  return run;
}

Run further_run(const Side& side, const StoredBaseline& existing, const RecordRequest& request,
                const Experiment& experiment) {
  if (!can_be_run(side))
    return without_failures(selected(side.figures.value(), experiment.selection));
  const Side recorded = resolve({side.launch,
                                 {experiment.selection, experiment.method.as_built},
                                 FromBaseline{&side, request.flags, existing}});
  const Side& runnable = can_be_run(recorded) ? recorded : side;
  require_same_system(existing.baseline, runnable);
  return run_within_budget(runnable, experiment);
}

Recording add_run(const Side& side, const std::optional<StoredBaseline>& existing,
                  const RecordRequest& request, const BaselineFolder& baselines,
                  const Experiment& experiment) {
  if (!existing) {
    throw Error(ExitCode::absent, baselines.path().string() + " has no baseline to add to",
                "Record one first, without --add.");
  }
  const Run run = further_run(side, *existing, request, experiment);
  if (exit_code(run) != ExitCode::pass) return {run, "Nothing was recorded."};
  const StoredBaseline added =
      baselines.amend(*existing, [&](StoredBaseline& now) { add_repeats(now, run); });
  return {run,
          std::format("Added run {} to {}", added.baseline.recorded.size(), added.path.string())};
}

}  // namespace

Recording record(const Side& side, const RecordRequest& request, const BaselineFolder& baselines,
                 const Experiment& experiment) {
  const std::optional<StoredBaseline> existing = baselines.find(side.fingerprint);
  if (const auto usable = own_baseline(side, baselines); usable && request.if_missing) {
    return {std::nullopt, "There is a baseline: " + usable->path.string()};
  }
  if (request.add) return add_run(side, existing, request, baselines, experiment);

  Baseline baseline;
  baseline.label = baselines.label();
  baseline.reason = hide_secrets(request.reason);
  const Run run = first_run(side, baseline, existing, request, baselines, experiment);
  if (!run.cases.empty() && exit_code(run) != ExitCode::pass) return {run, "Nothing was recorded."};
  const std::vector<CaseRun> staying = std::exchange(baseline.run, run).cases;
  std::erase_if(baseline.run.cases, std::not_fn(&CaseRun::is_measured));
  baseline.run.cases.append_range(staying);
  baseline.run.traffic = stats::summed_by_name(run.traffic);
  baseline.recorded = {time_stamp()};

  const std::string loss =
      existing ? account_for_loss(*existing, baseline.run.case_names(), request) : "";
  const std::string path = baselines.save(baseline);
  if (run.cases.empty() && !run.resources.kernels.empty()) {
    return {run,
            std::format("Nothing was timed. {} in {}",
                        existing ? "Replaced the kernels"
                                 : "Recorded " + counted(run.resources.kernels.size(), "kernel"),
                        path)};
  }
  const std::string count = !traits_of(run.source).is_measured_here
                                ? ", with " + counted(baseline.run.cases.size(), "case")
                                : "";
  return {run, (existing ? "Replaced " : "Recorded ") + path + count + loss};
}

}  // namespace lockstep
