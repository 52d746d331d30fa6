#include "workflows/record.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "measure/selection.hpp"
#include "stats/balance.hpp"
#include "store/kept_worker.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"
#include "workflows/network.hpp"
#include "workflows/old_side.hpp"
#include "workflows/placement.hpp"
#include "workflows/run.hpp"

namespace lockstep {
namespace {

/// Starts a baseline with all that is known before measuring, and keeps its worker.
Baseline describe_worker(const RecordRequest& request, const ProbedSide& probed,
                         const BaselineFolder& baselines, const Settings& settings,
                         std::vector<std::string>& notes) {
  const fs::path& worker = request.side.worker;
  std::error_code elsewhere;
  if (!fs::equivalent(worker, probed.executable, elsewhere)) {
    // A copy of a wrapper would start tomorrow's build, and find it the same as itself.
    throw Error(ExitCode::usage,
                fmt::format("{} only starts the real worker, {}", worker.string(),
                            probed.executable.string()),
                "Record that one, and put the wrapper in --launcher.");
  }
  Baseline baseline = describe_origin(request, baselines);
  baseline.fingerprint = probed.fingerprint;
  baseline.kernels = probed.resources.kernels;
  baseline.worker_id = keep_worker(worker, request.side.environment,
                                   layouts_for(request.side, settings), KeptFor::baseline)
                           .id;
  if (const auto obstacle = rebuild_obstacle(baseline)) {
    notes.push_back("Where the cache lacks this worker, it cannot be rebuilt: " + *obstacle + ".");
  }
  return baseline;
}

void add_figures(Baseline& baseline, const Result& result) {
  const bool first_run = baseline.recorded.empty();
  baseline.recorded.push_back(time_stamp());
  for (const CaseResult& row : result.cases) {
    if (row.series.status != Status::measured) continue;
    const Workload& workload = row.series.workload;
    if (first_run) baseline.cases.push_back({row.name, workload.revision, {}, workload.gauge});
    const auto stored = std::ranges::find(baseline.cases, row.name, &StoredCase::name);
    if (stored != baseline.cases.end()) stored->per_second.push_back(1 / row.cost.typical);
  }
}

/// A program may need any file, so none is kept.
Baseline describe_command(const RecordRequest& request, const ProbedSide& probed,
                          const BaselineFolder& baselines, std::vector<std::string>& notes) {
  Baseline baseline = describe_origin(request, baselines);
  baseline.fingerprint = probed.fingerprint;
  if (const auto obstacle = rebuild_obstacle(baseline)) {
    notes.push_back(
        "A check will have only these figures to go by, which show large changes alone: " +
        *obstacle + ".");
  }
  return baseline;
}

Recording measure_into(Baseline baseline, const ProbedSide& side, const BaselineFolder& baselines,
                       const Settings& settings, const std::string& done) {
  Result result = run_within_budget(side, settings);
  if (exit_code(result) != ExitCode::pass) return {result, "Nothing was recorded."};
  constexpr std::size_t surveys = 3;  // So that no other job's burst is stored as a share.
  add_traffic(result, side, surveys, settings);
  baseline.traffic = stats::summed_by_name(result.traffic);
  add_figures(baseline, result);
  return {result, done + " " + baselines.save(baseline).string()};
}

Recording add_run(const RecordRequest& request, const ProbedSide& today,
                  const StoredBaseline& existing, const BaselineFolder& baselines,
                  const Settings& settings) {
  const bool has_only_today = !request.side.command.empty() && rebuild_obstacle(existing.baseline);
  const ProbedSide side =
      has_only_today ? today
                     : baseline_side(existing, request.side, request.hints, settings).probed;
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

Baseline describe_origin(const RecordRequest& request, const BaselineFolder& baselines) {
  Baseline baseline;
  baseline.label = baselines.label();
  baseline.reason = hide_secrets(request.reason);
  baseline.worker_name = request.side.worker.filename();
  const Origin origin = trace_origin(request.side.worker, request.hints, baselines.path());
  baseline.recipe = for_storing(origin.recipe);
  if (origin.repository) {
    baseline.commit = origin.repository->find_commit("HEAD").value_or("");
    baseline.dirty = origin.repository->is_dirty(baselines.path());
  }
  return baseline;
}

void refuse_silent_loss(const StoredBaseline& existing, const std::vector<std::string>& selected) {
  const std::set<std::string> kept(selected.begin(), selected.end());
  for (const StoredCase& stored : existing.baseline.cases) {
    if (kept.contains(stored.name)) continue;
    throw Error(ExitCode::usage,
                fmt::format("this would drop {} from {}", stored.name, existing.path.string()),
                "Give a --reason to replace that baseline, or a --label to record beside it.");
  }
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

  const std::vector<std::string> selected = select_cases({side}, settings);
  if (existing && request.reason.empty()) refuse_silent_loss(*existing, selected);
  std::vector<std::string> notes;
  const Baseline baseline = request.side.command.empty()
                                ? describe_worker(request, side, baselines, settings, notes)
                                : describe_command(request, side, baselines, notes);
  Recording recording =
      measure_into(baseline, side, baselines, settings, existing ? "Replaced" : "Recorded");
  recording.result->notes.insert(recording.result->notes.end(), notes.begin(), notes.end());
  return recording;
}

}  // namespace lockstep
