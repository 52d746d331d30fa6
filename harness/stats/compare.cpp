#include "stats/compare.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "stats/curves.hpp"
#include "stats/kernel_resources.hpp"
#include "stats/paired.hpp"
#include "stats/ranks.hpp"
#include "stats/unpaired.hpp"

namespace lockstep::judge {
namespace {

/// Wall time does not tell work that was done from work that was given up, with exit code 0.
void doubt_sudden_end(Finding& row, const Run& after) {
  constexpr double time_to_start_a_shell = 0.01;
  if (!row.new_side.workload.is_wall_time || !row.ratio) return;
  const bool ends_at_once = row.ratio->estimate < 0.2 && row.new_seconds < time_to_start_a_shell;
  if (!ends_at_once && row.ratio->estimate >= 0.1) return;
  row.verdict = ends_at_once ? Verdict::failed : Verdict::undecided;
  row.at_most.reset();
  row.reason = std::format(
      "ended {} on the new side, which may not have done its work. --figure output or "
      "--regex would go by what it prints{}",
      ends_at_once ? "at once" : "over ten times sooner", after.last_words);
}

/// A side that stages its device buffers on the host does other work than one that does not.
void warn_of_transports(Comparison& comparison) {
  std::map<std::pair<std::string, std::string>, int> changes;
  for (const Finding& row : comparison.cases) {
    const std::string before = attribute_of(row.old_side, "transport");
    const std::string after = attribute_of(row.new_side, "transport");
    if (!before.empty() && !after.empty() && before != after) ++changes[{before, after}];
  }
  for (const auto& [transports, cases] : changes) {
    comparison.notes.push_back(warning(std::format(
        "the sides hand their buffers to MPI differently in {}: {} on the old side, {} on "
        "the new. LOCKSTEP_GPU_AWARE_MPI=1 or 0 makes them agree.",
        counted(cases, "case"), transports.first, transports.second)));
  }
}

void judge_in_lock_step(const Run& before, const Run& after, int tests, const Rules& rules,
                        Comparison& comparison) {
  std::vector<const SideSeries*> old_series;
  std::vector<const SideSeries*> new_series;
  for (std::size_t i = 0; i < after.cases.size(); ++i) {
    const CaseRun& old_case = before.cases.at(i);
    const CaseRun& new_case = after.cases[i];
    const CaseSeries pair{new_case.name, {old_case.series, new_case.series}, new_case.schedule};
    Finding& row =
        comparison.cases.emplace_back(verdict_of(pair, criteria_for(pair, rules, tests)));
    doubt_sudden_end(row, after);
    if (!row.ratio) continue;
    old_series.push_back(&old_case.series);
    new_series.push_back(&new_case.series);
  }
  if (!new_series.empty()) {
    comparison.memory = stats::judge_memory(stats::peaks_of(old_series),
                                            stats::peaks_of(new_series), rules.memory_limit);
  }
  warn_of_transports(comparison);
  resources::add_to_timed(comparison, before.resources, after.resources, rules.limits);
}

}  // namespace

Comparison compare(const Run& before, const Run& after, const Pairing& pairing,
                   const Rules& rules) {
  Comparison comparison;
  comparison.source = after.source;
  comparison.old_side = {before.name, before.fingerprint, before.hosts, before.executable};
  comparison.new_side = {after.name, after.fingerprint, after.hosts, after.executable};
  comparison.notes = before.notes;
  add_notes(comparison.notes, after.notes);
  comparison.alternated = after.alternated;
  comparison.seconds = after.seconds;
  comparison.overhead = after.overhead;
  if (pairing.kind == Pairing::Kind::untimed) {
    comparison.timed = false;
    comparison.notes = after.resources.notes;
    comparison.cases =
        resources::judge(before.resources.kernels, after.resources.kernels, rules.limits);
    return comparison;
  }
  if (pairing.kind == Pairing::Kind::lock_step) {
    judge_in_lock_step(before, after, pairing.tests, rules, comparison);
  } else {
    judge_unpaired(before, after, pairing, rules, comparison);
  }
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
  return comparison;
}

Comparison compare_separate_runs(const Run& before, const Run& after, const Rules& rules,
                                 std::optional<double> noise, Drifts drifts) {
  std::set<std::string_view> old_names;
  for (const CaseRun& each : before.cases) old_names.insert(each.name);
  const auto common = std::ranges::count_if(
      after.cases, [&](const CaseRun& each) { return old_names.contains(each.name); });
  if (common > 0) {
    return compare(
        before, after,
        {Pairing::Kind::separate_runs, static_cast<int>(common), std::move(drifts), noise}, rules);
  }
  const auto sample = [](const Run& side) {
    return std::format("\n  {} has {}, such as {}", side.name, counted(side.cases.size(), "case"),
                       side.cases.front().name);
  };
  throw Error(ExitCode::usage, "the sides have no case in common:" + sample(before) + sample(after),
              "Compare results of the same benchmark, run in the same shape.");
}

}  // namespace lockstep::judge

namespace lockstep {

void apply_rules(Comparison& comparison, const Rules& rules, const std::string& today) {
  Notes& notes = comparison.notes;
  for (const Rule& rule : rules.exclusions) {
    constexpr std::size_t longest_shown = 120;
    const std::string cases =
        rule.pattern.size() > longest_shown ? "a list of cases" : "'" + rule.pattern + "'";
    notes.emplace_back(std::format("{} excludes {}: {}", rules.file, cases, rule.reason));
  }
  for (const Rule& rule : rules.waivers) {
    if (rule.expires >= today) continue;
    notes.push_back(warning(std::format("the waiver for '{}' in {} expired on {}.", rule.pattern,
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
      notes.push_back(warning(std::format("{} is past the {:g}% that its waiver allows.", row.name,
                                          100 * *waiver->amount)));
      continue;
    }
    row.gates = false;
    comparison.waived.push_back({row.name, waiver->reason, waiver->expires, ratio});
  }
}

CaseRun case_of_repeats(std::string name, Workload workload, std::vector<double> repeats) {
  const double cost = repeats.size() == 1 ? repeats.front() : stats::median(repeats);
  return {std::move(name),
          {Status::measured, "", std::move(workload), {}},
          {cost, cost, {}},
          std::move(repeats)};
}

}  // namespace lockstep
