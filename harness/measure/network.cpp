#include "measure/network.hpp"

#include <algorithm>
#include <set>

#include "side/workers/rank_group.hpp"
#include "side/workers/traffic.hpp"
#include "stats/balance.hpp"

namespace lockstep {
namespace {

std::vector<const CaseRun*> measured_cases(const Run& run) {
  std::vector<const CaseRun*> cases;
  for (const CaseRun& row : run.cases) {
    if (row.series.status == Status::measured) cases.push_back(&row);
  }
  return cases;
}

/// Surveys again for as long as an adapter looks idle. A crash must not cost the timed verdicts.
void judge_until_sure(Comparison& comparison, const std::function<Traffic(std::size_t)>& old_survey,
                      const std::function<Traffic()>& new_survey, Basis basis, bool gates) {
  std::vector<Traffic> before;
  std::vector<Traffic> after;
  std::vector<AdapterChange> rows;
  const auto is_open = [](const AdapterChange& row) {
    return row.finding.verdict == Verdict::undecided;
  };
  try {
    while (after.empty() || std::ranges::any_of(rows, is_open)) {
      before.push_back(old_survey(before.size()));
      after.push_back(new_survey());
      rows = stats::judge_balance(before, after);
    }
  } catch (const SideFailure& failure) {
    Finding row;
    row.name = "network";
    row.verdict = Verdict::failed;
    row.reason = failure.full_text();
    comparison.cases.insert(comparison.cases.begin(), row);
    return;
  }
  for (AdapterChange& row : rows) {
    row.finding.basis = basis;
    row.finding.gates = row.finding.gates && gates;
    comparison.adapters.push_back(std::move(row));
  }
}

}  // namespace

void add_traffic(Run& run, const Side& side, std::size_t surveys, const Method& method) {
  const std::vector<const CaseRun*> cases = measured_cases(run);
  if (!side.uses_network || cases.empty()) return;
  std::vector<Traffic> all(surveys);
  std::ranges::generate(all, [&] { return survey_traffic(side, cases, method); });
  run.traffic = stats::least_of(all);
}

void TrafficJudge::add_verdicts(Comparison& comparison, const Side& side) {
  if (!reference_.uses_network || !side.uses_network) return;
  std::vector<const CaseRun*> cases = measured_cases(run_);
  std::erase_if(cases, [&](const CaseRun* each) {
    const Finding* row = find_row(comparison, each->name, Basis::live);
    return row == nullptr || !row->ratio;
  });
  if (cases.empty()) return;
  std::vector<Traffic>& known = surveys_[cases];
  const auto old_survey = [&](std::size_t index) {
    if (index == known.size()) known.push_back(survey_traffic(reference_, cases, method_));
    return known[index];
  };
  judge_until_sure(
      comparison, old_survey, [&] { return survey_traffic(side, cases, method_); }, Basis::live,
      true);
}

void add_stored_traffic(Comparison& comparison, const Baseline& baseline, const Side& side,
                        const Run& today, bool gates, const Method& method) {
  if (baseline.run.traffic.empty() || !side.uses_network) return;
  std::set<std::string> stored_names;
  for (const CaseRun& stored : baseline.run.cases) stored_names.insert(stored.name);
  std::vector<const CaseRun*> cases = measured_cases(today);
  std::erase_if(cases, [&](const CaseRun* row) { return !stored_names.contains(row->name); });
  if (cases.size() < stored_names.size()) {  // Small messages may rightly keep to one rail.
    comparison.notes.emplace_back(
        "The baseline's network traffic was not compared, as only some of its cases ran.");
    return;
  }
  judge_until_sure(
      comparison, [&](std::size_t /*index*/) { return baseline.run.traffic; },
      [&] { return stats::summed_by_name(survey_traffic(side, cases, method)); }, Basis::stored,
      gates);
}

}  // namespace lockstep
