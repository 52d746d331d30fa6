#include "study/unchanged.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "stats/curves.hpp"

namespace lockstep {
namespace {

Finding unchanged_row(const std::string& name, const Rules& rules) {
  Finding row;
  row.name = name;
  row.verdict = Verdict::same;
  row.is_unchanged = true;
  row.threshold = rules.threshold_for(name);
  row.ceiling = rules.ceiling_for(name, row.threshold);
  row.at_most = 1;
  return row;
}

}  // namespace

UnchangedCases::UnchangedCases(const std::vector<Side>& sides, std::vector<std::string> names,
                               const Experiment& experiment)
    : names_(std::move(names)), rules_(experiment.rules) {
  const auto has_footprints = [](const Side& side) { return side.footprints != nullptr; };
  if (experiment.method.time_all || !std::ranges::all_of(sides, has_footprints)) return;
  for (const Side& side : std::span(sides).subspan(1))
    by_side_.push_back(find_changed_cases(sides.front(), side, names_));
}

bool UnchangedCases::needs_verdict(const std::string& name) const {
  return by_side_.empty() || std::ranges::any_of(by_side_, [&](const ChangedCases& each) {
           return !each.unchanged.contains(name);
         });
}

std::vector<std::string> UnchangedCases::to_run() const {
  std::vector<std::string> names = names_;
  std::erase_if(names, [&](const std::string& name) {
    const auto needs_it = [&](const ChangedCases& each) { return each.needed.contains(name); };
    return !needs_verdict(name) && std::ranges::none_of(by_side_, needs_it);
  });
  return names;
}

void UnchangedCases::add_to(Comparison& comparison, std::size_t side) const {
  constexpr std::size_t most_named = 10;
  if (by_side_.empty()) return;
  const ChangedCases& own = by_side_.at(side - 1);
  comparison.changes = own.changes;
  std::erase_if(comparison.cases, [&](const Finding& row) {
    return row.basis == Basis::live && own.unchanged.contains(row.name) &&
           row.verdict != Verdict::failed;
  });
  std::set<std::string> with_rows;
  for (Finding& row : comparison.cases) {
    if (row.basis != Basis::live) continue;
    with_rows.insert(row.name);
    if (!own.changed.contains(row.name)) continue;
    row.changed = own.changed.at(row.name);
    row.changed.resize(std::min(row.changed.size(), most_named));
  }
  for (const std::string& name : names_) {
    if (own.unchanged.contains(name) && !with_rows.contains(name))
      comparison.cases.push_back(unchanged_row(name, rules_));
  }
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
}

void UnchangedCases::add_to(Run& old_run) const {
  if (old_run.cases.size() == names_.size()) return;
  std::map<std::string, CaseRun> run;
  for (CaseRun& each : old_run.cases) run[each.name] = each;
  old_run.cases.clear();
  for (const std::string& name : names_)
    old_run.cases.push_back(run.contains(name) ? std::move(run.at(name)) : CaseRun{name});
}

Comparison all_unchanged(const std::vector<std::string>& names, const Rules& rules) {
  Comparison comparison;
  for (const std::string& name : names) comparison.cases.push_back(unchanged_row(name, rules));
  return comparison;
}

}  // namespace lockstep
