#include "commands/recording.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/kept_worker.hpp"
#include "commands/network.hpp"
#include "commands/running.hpp"
#include "judge/balance.hpp"
#include "measure/selection.hpp"
#include "sides/layouts.hpp"
#include "sides/old_side.hpp"
#include "sides/recorded_side.hpp"

namespace lockstep {
namespace {

/// A copy of a wrapper would start tomorrow's build, and find it the same as itself.
void refuse_wrapper(const ProbedSide& probed) {
  std::error_code elsewhere;
  if (fs::equivalent(probed.side.worker, probed.executable, elsewhere)) return;
  throw Error(ExitCode::usage,
              fmt::format("{} only starts the real worker, {}", probed.side.worker.string(),
                          probed.executable.string()),
              "Record that one, and put the wrapper in --launcher.");
}

/// Starts a baseline with all that is known before measuring, and keeps its worker. A command may
/// need any file, so none is kept.
Baseline describe_side(const RecordRequest& request, const ProbedSide& probed,
                       const BaselineFolder& baselines, const Settings& settings) {
  const Side& side = request.side;
  if (side.command.empty()) refuse_wrapper(probed);
  const Origin origin = trace_origin(side.worker, request.hints, baselines.path());
  Baseline baseline = describe_origin(origin, request, baselines);
  baseline.fingerprint = probed.fingerprint;
  baseline.kernels = probed.resources.kernels;
  baseline.identity =
      identify(probed, origin, rebuild_obstacle(baseline) ? "" : baseline.commit, settings);
  if (!side.command.empty()) return baseline;
  baseline.worker_id =
      keep_worker(side.worker, side.environment, layouts_for(side, settings), KeptFor::baseline).id;
  return baseline;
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
              ? "Warning: every check will fail, as this program cannot be rebuilt: "
              : "Where the cache lacks this worker, a check will fail, as it cannot be rebuilt: ") +
         *obstacle + ".";
}

void add_figures(Baseline& baseline, const Result& result) {
  const bool first_run = baseline.recorded.empty();
  baseline.recorded.push_back(time_stamp());
  for (const CaseResult& row : result.cases) {
    if (row.series.status != Status::measured) continue;
    const Workload& workload = row.series.workload;
    if (first_run) baseline.cases.push_back({row.name, workload.revision, {}, workload.unit});
    const auto stored = std::ranges::find(baseline.cases, row.name, &StoredCase::name);
    if (stored != baseline.cases.end()) stored->per_second.push_back(1 / row.cost.typical);
  }
}

Recording add_run(const RecordRequest& request, const ProbedSide& today,
                  const StoredBaseline& existing, const BaselineFolder& baselines,
                  const Settings& settings) {
  const ProbedSide side =
      has_only_figures(existing.baseline, request.hints)
          ? today
          : resolve_old_side({request.side, {}, request.hints, existing}, today, settings).probed;
  const std::vector<Difference> changes =
      differences(existing.baseline.fingerprint, side.fingerprint);
  if (!changes.empty()) {  // Its effect would be learnt as drift, and never be reported.
    throw Error(
        ExitCode::usage,
        fmt::format("the system has changed since the baseline: {} went from '{}' to '{}'",
                    changes.front().name, changes.front().old_value, changes.front().new_value),
        "Record a new baseline, without --add.");
  }
  const Result result = run_within_budget(side, settings);
  if (exit_code(result) != ExitCode::pass) return {result, "Nothing was recorded."};
  const StoredBaseline added =
      baselines.amend(existing, [&](StoredBaseline& now) { add_figures(now.baseline, result); });
  return {result,
          fmt::format("Added run {} to {}", added.baseline.recorded.size(), added.path.string())};
}

}  // namespace

Baseline describe_origin(const Origin& origin, const RecordRequest& request,
                         const BaselineFolder& baselines) {
  Baseline baseline;
  baseline.label = baselines.label();
  baseline.reason = hide_secrets(request.reason);
  baseline.worker_name = request.side.worker.filename();
  baseline.recipe = for_storing(origin);
  if (origin.repository) {
    baseline.commit = origin.repository->find_commit("HEAD").value_or("");
    baseline.dirty = origin.repository->is_dirty(baselines.path());
  }
  return baseline;
}

std::vector<std::string> names_of(const std::vector<StoredCase>& cases) {
  std::vector<std::string> names(cases.size());
  std::ranges::transform(cases, names.begin(), &StoredCase::name);
  return names;
}

std::string account_for_loss(const StoredBaseline& existing, const std::vector<std::string>& names,
                             const RecordRequest& request) {
  constexpr std::size_t most_named = 10;
  const std::set<std::string> kept(names.begin(), names.end());
  std::vector<std::string> lost = names_of(existing.baseline.cases);
  std::erase_if(lost, [&](const std::string& name) { return kept.contains(name); });
  const std::size_t added_runs = existing.baseline.recorded.size() - 1;
  const bool is_accepted = !request.reason.empty() || (request.drop_others && added_runs == 0);
  if (lost.size() > most_named) {
    lost[most_named] = counted(lost.size() - most_named, "more case");
    lost.resize(most_named + 1);
  }
  if (added_runs > 0) lost.push_back(counted(added_runs, "added run"));
  if (lost.empty()) return "";
  if (is_accepted) return "\nThat dropped " + join(lost, ", ") + ".";
  throw Error(ExitCode::usage,
              fmt::format("this would drop {} from {}", join(lost, ", "), existing.path.string()),
              "Give a --reason to replace that baseline, or a --label to record beside it.");
}

std::string time_stamp() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

Recording record(const RecordRequest& request, const BaselineFolder& baselines,
                 const Settings& settings) {
  const ProbedSide side = probe(request.side, settings);
  const std::optional<StoredBaseline> existing = baselines.find(side.fingerprint);
  if (existing && request.if_missing) {
    return {std::nullopt, "This machine has a baseline: " + existing->path.string()};
  }
  if (request.add) {
    if (existing) return add_run(request, side, *existing, baselines, settings);
    throw Error(ExitCode::absent, baselines.path().string() + " has no baseline for this machine",
                "Record one first, without --add.");
  }

  if (existing) account_for_loss(*existing, select_cases({side}, settings), request);

  // A filter that was meant for the accepted case must not cost the others their gate.
  Settings whole = settings;
  if (existing && !request.drop_others) {
    for (const StoredCase& stored : existing->baseline.cases) whole.also.insert(stored.name);
  }
  Baseline baseline = describe_side(request, side, baselines, whole);
  Result result =
      whole.also.empty() ? run_within_budget(side, whole) : run_beside_itself(side, whole);
  if (const std::string note = note_on_rebuilding(baseline); !note.empty())
    result.notes.push_back(note);
  if (exit_code(result) != ExitCode::pass) return {result, "Nothing was recorded."};
  constexpr std::size_t surveys = 3;  // So that no other job's burst is stored as a share.
  add_traffic(result, side, surveys, whole);
  baseline.traffic = stats::summed_by_name(result.traffic);
  add_figures(baseline, result);
  const std::string loss =
      existing ? account_for_loss(*existing, names_of(baseline.cases), request) : "";
  return {result,
          (existing ? "Replaced " : "Recorded ") + baselines.save(baseline).string() + loss};
}

}  // namespace lockstep
