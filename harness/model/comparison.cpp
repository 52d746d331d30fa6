#include "model/comparison.hpp"

#include <algorithm>
#include <array>

namespace lockstep {

AdapterChange::AdapterChange(AdapterTraffic old_traffic, AdapterTraffic new_traffic,
                             double old_share, double new_share)
    : before(std::move(old_traffic)), after(std::move(new_traffic)) {
  finding.name = "network/" + (before.host.empty() ? "" : before.host + "/") + before.name;
  finding.quantity = {Quantity::share_of_bytes, "1", old_share, new_share};
}

void MemoryChange::set_verdict(Verdict verdict) {
  Finding& made = finding.emplace();
  made.name = "memory/rank:" + std::to_string(rank);
  made.verdict = verdict;
  made.quantity = {Quantity::peak_memory, "B", {}, {}};
  if (old_peak <= 0) return;
  made.quantity = {Quantity::peak_memory, "B", old_peak, new_peak};
  made.ratio = {new_peak / old_peak, {}, {}};
}

std::vector<const Finding*> findings_of(const Comparison& comparison) {
  std::vector<const Finding*> findings;
  findings.reserve(comparison.cases.size());
  for (const Finding& each : comparison.cases) findings.push_back(&each);
  for (const AdapterChange& adapter : comparison.adapters) {
    if (adapter.finding.verdict == Verdict::slower) findings.push_back(&adapter.finding);
  }
  if (comparison.memory.finding) findings.push_back(&*comparison.memory.finding);
  return findings;
}

Verdict overall_verdict(const Comparison& comparison) {
  Verdict worst = comparison.waived.empty() ? Verdict::skipped : Verdict::same;
  for (const Finding* each : findings_of(comparison)) {
    const bool can_pass = !each->quantity || each->basis == Basis::compiled;
    if (each->gates && (can_pass || each->verdict <= Verdict::undecided))
      worst = std::min(worst, each->verdict);
  }
  return worst;
}

ExitCode exit_code(const Comparison& comparison) {
  const Verdict verdict = overall_verdict(comparison);
  return verdict == Verdict::new_case && !comparison.against.empty() ? ExitCode::pass
                                                                     : exit_code(verdict);
}

bool has_row(const Comparison& comparison, RowTest test) {
  return std::ranges::any_of(comparison.cases, test);
}

const Finding* find_row(const Comparison& comparison, const std::string& name, Basis basis) {
  const auto row = std::ranges::find_if(comparison.cases, [&](const Finding& each) {
    return each.basis == basis && each.name == name;
  });
  return row == comparison.cases.end() ? nullptr : &*row;
}

}  // namespace lockstep
