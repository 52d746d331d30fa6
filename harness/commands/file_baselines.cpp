#include "commands/file_baselines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "commands/checking.hpp"
#include "commands/diffing.hpp"
#include "judge/trimmed.hpp"
#include "measure/selection.hpp"

namespace lockstep {
namespace {

Result as_result(const Reported& reported) {
  Result result{fingerprint_of(reported), {}, reported.notes};
  for (const ReportedCase& each : reported.cases) {
    const double cost = each.costs.empty() ? 0 : stats::median(each.costs);
    result.cases.push_back({each.name, series_of(each), {cost, cost, {}}});
  }
  return result;
}

Reported as_reported(const StoredBaseline& stored, const std::string& format) {
  Reported reported{stored.path, format, stored.baseline.fingerprint.software, {}, {}};
  for (const StoredCase& each : stored.baseline.cases) {
    std::vector<double> costs = each.per_second;
    for (double& cost : costs) cost = 1 / cost;
    reported.cases.push_back({each.name,
                              Status::measured,
                              "",
                              {each.revision, {}, each.unit},
                              costs,
                              each.rounding_error,
                              {}});
  }
  return reported;
}

std::vector<StoredCase> as_stored(const Reported& reported) {
  std::vector<StoredCase> cases;
  for (const ReportedCase& each : reported.cases) {
    if (each.status != Status::measured) continue;
    std::vector<double> rates = each.costs;
    for (double& rate : rates) rate = 1 / rate;
    cases.push_back(
        {each.name, each.workload.revision, rates, each.workload.unit, each.rounding_error});
  }
  return cases;
}

void add_runs(StoredBaseline& existing, const Reported& reported) {
  std::map<std::string, StoredCase> added;
  for (const StoredCase& each : as_stored(reported)) added[each.name] = each;
  bool any_news = false;
  for (StoredCase& stored : existing.baseline.cases) {
    const auto found = added.find(stored.name);
    if (found == added.end() || !stored.unit || found->second.revision != stored.revision ||
        found->second.unit.value().cost_unit != stored.unit->cost_unit) {
      continue;
    }
    const std::vector<double>& rates = found->second.per_second;
    any_news = any_news || std::ranges::none_of(stored.per_second, [&](double rate) {
                 return std::abs(rate / rates.front() - 1) < 1e-9;
               });
    stored.per_second.insert(stored.per_second.end(), rates.begin(), rates.end());
  }
  if (any_news) return;
  // The same run again would be learnt as a machine without noise.
  throw Error(ExitCode::usage,
              fmt::format("{} has no new figure for any case of {}", reported.source,
                          existing.path.string()),
              "--add takes a separate run of the same benchmark.");
}

}  // namespace

Recording record_files(const Reported& reported, const RecordRequest& request,
                       const BaselineFolder& baselines, const Settings& settings) {
  const Result result = as_result(reported);
  const std::optional<StoredBaseline> existing = baselines.find(result.fingerprint);
  if (existing && request.if_missing) {
    return {std::nullopt, "There is a baseline: " + existing->path.string()};
  }
  for (const ReportedCase& each : reported.cases) {
    if (each.status != Status::failed) continue;
    throw Error(ExitCode::failed, each.name + " failed: " + each.reason,
                "Nothing was recorded. --filter can leave that case out.");
  }
  if (request.add) {
    if (!existing) {
      throw Error(ExitCode::absent, baselines.path().string() + " has no baseline to add to",
                  "Record one first, without --add.");
    }
    baselines.amend(*existing, [&](StoredBaseline& stored) {
      add_runs(stored, reported);
      stored.baseline.recorded.push_back(time_stamp());
    });
    return {result, "Added to " + existing->path.string()};
  }

  Baseline baseline;
  baseline.label = baselines.label();
  baseline.reason = hide_secrets(request.reason);
  baseline.recorded = {time_stamp()};
  baseline.fingerprint = result.fingerprint;
  baseline.cases = as_stored(reported);
  if (baseline.cases.empty()) {
    throw Error(ExitCode::absent, "no case in " + reported.source + " has a figure");
  }
  if (existing && !request.drop_others) {
    account_for_loss(*existing, names_of(baseline.cases), request);
    const auto is_selected = name_filter(settings);
    std::ranges::copy_if(existing->baseline.cases, std::back_inserter(baseline.cases),
                         [&](const StoredCase& stored) { return !is_selected(stored.name); });
  }
  const std::string loss =
      existing ? account_for_loss(*existing, names_of(baseline.cases), request) : "";
  return {result, fmt::format("{} {}, with {}{}", existing ? "Replaced" : "Recorded",
                              baselines.save(baseline).string(),
                              counted(baseline.cases.size(), "case"), loss)};
}

Comparison check_files(const Reported& reported, const BaselineFolder& baselines,
                       const std::string& record_command, const Settings& settings) {
  const Fingerprint print = fingerprint_of(reported);
  const std::optional<StoredBaseline> stored = baselines.find(print);
  if (!stored) fail_without_baseline(baselines, print, record_command);
  return diff(selected(as_reported(*stored, reported.format), settings), reported, settings);
}

}  // namespace lockstep
