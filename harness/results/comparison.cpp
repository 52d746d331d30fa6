#include "results/comparison.hpp"

#include <algorithm>
#include <array>

namespace lockstep {

Verdict overall_verdict(const Comparison& comparison) {
  Verdict worst = comparison.waived.empty() ? Verdict::skipped : Verdict::same;
  for (const CaseVerdict& row : comparison.cases) {
    if (row.gates) worst = std::min(worst, row.verdict);
  }
  const auto count_if_bad = [&](Verdict verdict) {
    if (verdict <= Verdict::undecided) worst = std::min(worst, verdict);
  };
  for (const AdapterVerdict& adapter : comparison.adapters) {
    if (adapter.gates) count_if_bad(adapter.verdict);
  }
  count_if_bad(comparison.memory.verdict.value_or(Verdict::same));
  return worst;
}

bool is_likely_slower(const Comparison& comparison) {
  return std::ranges::any_of(comparison.cases,
                             [](const CaseVerdict& row) { return is_likely_slower(row); });
}

std::string_view to_string(Source source) {
  constexpr std::array names = {"workers", "commands", "files"};
  return names.at(static_cast<std::size_t>(source));
}

const CaseVerdict* find_row(const Comparison& comparison, const std::string& name, Basis basis) {
  const auto row = std::ranges::find_if(comparison.cases, [&](const CaseVerdict& each) {
    return each.basis == basis && each.name == name;
  });
  return row == comparison.cases.end() ? nullptr : &*row;
}

}  // namespace lockstep
