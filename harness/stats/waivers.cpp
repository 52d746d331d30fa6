#include "stats/waivers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep {

void apply_rules(Comparison& comparison, const Rules& rules, const std::string& today) {
  Notes& notes = comparison.notes;
  for (const Rule& rule : rules.exclusions) {
    constexpr std::size_t longest_shown = 120;
    const std::string cases =
        rule.pattern.size() > longest_shown ? "a list of cases" : "'" + rule.pattern + "'";
    notes.emplace_back(fmt::format("{} excludes {}: {}", rules.file, cases, rule.reason));
  }
  for (const Rule& rule : rules.waivers) {
    if (rule.expires >= today) continue;
    notes.push_back(warning(fmt::format("the waiver for '{}' in {} expired on {}.", rule.pattern,
                                        rules.file, rule.expires)));
  }
  for (Finding& row : comparison.cases) {
    if (!row.gates || (row.verdict != Verdict::slower && row.verdict != Verdict::undecided))
      continue;
    const auto waiver = std::ranges::find_if(rules.waivers, [&](const Rule& rule) {
      return rule.expires >= today && rule.matches(row.name);
    });
    if (waiver == rules.waivers.end()) continue;
    const auto ratio = row.ratio ? std::optional(row.ratio->estimate) : std::nullopt;
    if (waiver->amount && ratio > 1 + *waiver->amount) {
      notes.push_back(warning(fmt::format("{} is past the {:g}% that its waiver allows.", row.name,
                                          100 * *waiver->amount)));
      continue;
    }
    row.gates = false;
    comparison.waived.push_back({row.name, waiver->reason, waiver->expires, ratio});
  }
}

}  // namespace lockstep
