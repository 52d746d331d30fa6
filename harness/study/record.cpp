#include "study/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "model/headline.hpp"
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
  bool any_news = run.source != Source::files;
  for (CaseRun& stored : existing.baseline.run.cases) {
    const auto found = added.find(stored.name);
    if (found == added.end() ||
        !is_same_work(found->second->series.workload, stored.series.workload))
      continue;
    const std::vector<double>& costs = found->second->repeats;
    any_news = any_news || std::ranges::none_of(stored.repeats, [&](double cost) {
                 return std::abs(cost / costs.front() - 1) < 1e-9;
               });
    stored.repeats.insert(stored.repeats.end(), costs.begin(), costs.end());
  }
  existing.baseline.recorded.push_back(time_stamp());
  if (any_news) return;
  // The same file again would be learnt as a machine without noise.
  throw Error(
      ExitCode::usage,
      fmt::format("{} has no new figure for any case of {}", run.name, existing.path.string()),
      "--add takes a separate run of the same benchmark.");
}

Recording add_run(const Recordable& source, const std::optional<StoredBaseline>& existing,
                  const BaselineFolder& baselines) {
  if (!existing) {
    throw Error(ExitCode::absent, baselines.path().string() + " has no baseline to add to",
                "Record one first, without --add.");
  }
  const Run run = source.further_run(*existing);
  if (exit_code(run) != ExitCode::pass) return {run, "Nothing was recorded."};
  const StoredBaseline added =
      baselines.amend(*existing, [&](StoredBaseline& now) { add_repeats(now, run); });
  return {run,
          fmt::format("Added run {} to {}", added.baseline.recorded.size(), added.path.string())};
}

}  // namespace

Recording record(const Recordable& source, const RecordRequest& request,
                 const BaselineFolder& baselines) {
  const bool is_timed = source.kernels_alone.empty();
  const std::optional<StoredBaseline> existing = baselines.find(source.key);
  if (const auto usable = is_timed ? existing : baselines.find_with_kernels(source.kernels_alone);
      usable && request.if_missing) {
    return {std::nullopt, "There is a baseline: " + usable->path.string()};
  }
  if (request.add) return add_run(source, existing, baselines);

  Baseline baseline;
  baseline.label = baselines.label();
  baseline.reason = hide_secrets(request.reason);
  const Run run = source.first_run(baseline, existing);
  if (is_timed && exit_code(run) != ExitCode::pass) return {run, "Nothing was recorded."};
  const std::vector<CaseRun> staying = std::exchange(baseline.run, run).cases;
  std::erase_if(baseline.run.cases, std::not_fn(&CaseRun::is_measured));
  baseline.run.cases.insert(baseline.run.cases.end(), staying.begin(), staying.end());
  baseline.run.traffic = stats::summed_by_name(run.traffic);
  baseline.recorded = {time_stamp()};

  const std::string loss =
      existing ? account_for_loss(*existing, baseline.run.case_names(), request) : "";
  const std::string path = baselines.save(baseline);
  if (!is_timed) {
    return {run,
            fmt::format("Nothing was timed. {} in {}",
                        existing ? "Replaced the kernels"
                                 : "Recorded " + counted(source.kernels_alone.size(), "kernel"),
                        path)};
  }
  const std::string count =
      run.source == Source::files ? ", with " + counted(baseline.run.cases.size(), "case") : "";
  return {run, (existing ? "Replaced " : "Recorded ") + path + count + loss};
}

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
              fmt::format("this would drop {} from {}", join(lost, ", "), existing.path.string()),
              "Give a --reason to replace that baseline, or a --label to record beside it.");
}

}  // namespace lockstep
