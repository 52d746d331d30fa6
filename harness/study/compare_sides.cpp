#include "study/compare_sides.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <span>

#include "base/process/console.hpp"
#include "explain/explain.hpp"
#include "measure/alone.hpp"
#include "measure/budget.hpp"
#include "measure/case_order.hpp"
#include "measure/network.hpp"
#include "side/kinds.hpp"
#include "side/layouts.hpp"
#include "side/selection.hpp"
#include "stats/compare.hpp"
#include "stats/kernel_resources.hpp"
#include "stats/paired.hpp"
#include "stats/sequential.hpp"
#include "study/unchanged.hpp"

namespace lockstep {
namespace {

using judge::Pairing;

/// Says at once that a case is slower, as the others may take minutes to settle.
class EarlyReport {
 public:
  void consider(const CaseSeries& pair, const judge::Criteria& criteria) {
    const auto rounds = static_cast<int>(rounds_of(pair));
    if (announced_.contains(pair.name) ||
        !std::ranges::binary_search(stats::looks(pair.schedule.placements), rounds))
      return;
    const Finding row = judge::verdict_of(pair, criteria);
    if (row.verdict != Verdict::slower) return;
    announced_.insert(pair.name);
    announce(std::format("{} costs {:.1f}% more; going on with the other cases", row.name,
                         100 * (row.ratio.value().estimate - 1)));
  }

 private:
  std::set<std::string> announced_;
};

/// A peak is the whole launch's, so with new cases, the others are run again without them.
void measure_memory_again(Comparison& comparison, const std::vector<Side>& pair,
                          const Experiment& experiment) {
  constexpr std::size_t rounds = 3;
  std::vector<std::string> common;
  bool same_work = true;
  for (const Finding& row : comparison.cases) {
    same_work = same_work && (row.verdict != Verdict::new_case || row.basis != Basis::live);
    if (row.ratio) common.push_back(row.name);
  }
  if (same_work || common.empty() || !experiment.rules.memory_limit) return;
  const std::vector<Run> runs =
      measure(pair, common, experiment, after_rounds(rounds, {comparison.budget}));
  comparison.memory =
      judge::compare(runs[0], runs[1], {Pairing::Kind::lock_step}, experiment.rules).memory;
  if (!comparison.memory.finding) comparison.memory.set_verdict(Verdict::undecided);
}

/// Gives them less the cases that neither of two sides has, and only a third one brought.
Run cases_of_pair(Run run, const Side& first, const Side& second) {
  std::erase_if(run.cases, [&](const CaseRun& each) {
    return !first.has_case(each.name) && !second.has_case(each.name);
  });
  return run;
}

/// The rows of a search keep their names, although a GPU kernel's name holds the launch bounds that
/// its source sets, which may be what has changed.
std::vector<Finding> kernels_named(const std::vector<Finding>& all,
                                   const std::vector<std::string>& names) {
  std::vector<Finding> rows;
  for (const std::string& name : names) {
    const auto row = std::ranges::find_if(all, [&](const Finding& each) {
      return resources::without_bounds(each.name) == resources::without_bounds(name) &&
             (each.name == name || !std::ranges::contains(all, name, &Finding::name));
    });
    Finding& own = rows.emplace_back(row == all.end() ? Finding() : *row);
    own.name = name;
    if (row != all.end()) continue;
    own.verdict = Verdict::failed;
    own.reason = "it lacks this kernel";
  }
  return rows;
}

Comparison compare_kernels(const Run& before, const Run& after, const Experiment& experiment,
                           const Scope& scope) {
  Comparison comparison = judge::compare(before, after, {Pairing::Kind::untimed}, experiment.rules);
  if (scope.names.empty()) {
    keep_selected_kernels(comparison.cases, after.name, experiment.selection);
  } else {
    comparison.cases = kernels_named(comparison.cases, scope.names);
  }
  return comparison;
}

/// Today's side runs with no old one beside it, and is held against stored figures.
Comparison compare_with_figures(const Run& stored, const Side& after, const Experiment& experiment,
                                const Scope& scope) {
  Run today = run_beside_itself(after, experiment);
  const auto is_selected = experiment.selection.matcher();
  for (const CaseRun& old_case : stored.cases) {
    if (is_selected(old_case.name) && !after.has_case(old_case.name))
      today.cases.push_back({old_case.name});
  }
  Comparison comparison = judge::compare(
      stored, today,
      {Pairing::Kind::since_baseline, static_cast<int>(today.cases.size()), scope.drifts},
      experiment.rules);
  if (experiment.rules.memory_limit)
    comparison.memory.set_verdict(Verdict::undecided);  // No peak is stored.
  return comparison;
}

Comparison compare_apart(const Side& before, const Side& after, const Experiment& experiment,
                         const Scope& scope) {
  const Run& stored = before.figures.value();
  const Selection& selection = experiment.selection;
  switch (pairing_of(before, after)) {
    case Pairing::Kind::separate_runs:
      return judge::compare_separate_runs(selected(stored, selection),
                                          selected(after.figures.value(), selection),
                                          experiment.rules, scope.noise, scope.drifts);
    case Pairing::Kind::untimed:
      return compare_kernels(stored, after.figures.value(), experiment, scope);
    default:
      return compare_with_figures(stored, after, experiment, scope);
  }
}

Comparison screen(const std::vector<Side>& pair, const std::string& name, double boundary,
                  const Experiment& experiment) {
  const auto need = [&](const CaseSeries& series) {
    return judge::need_to_place(series, boundary);
  };
  const std::vector<Run> runs =
      measure(pair, {name}, experiment, {need, {experiment.method.budget.count()}});
  const CaseRun& after = runs[1].cases.front();
  Comparison comparison;
  comparison.cases = {judge::verdict_of(
      {name, {runs[0].cases.front().series, after.series}, after.schedule}, {boundary, 1})};
  return comparison;
}

/// The sides still have their GPU kernels to compare.
std::vector<SideComparison> compare_untimed(const std::vector<Side>& sides,
                                            const Experiment& experiment) {
  std::vector<SideComparison> all;
  const Run old_run = run_without_cases(sides.front());
  for (const Side& side : std::span(sides).subspan(1)) {
    all.push_back({judge::compare(old_run, run_without_cases(side), {Pairing::Kind::lock_step},
                                  experiment.rules),
                   old_run});
  }
  return all;
}

std::vector<SideComparison> compare_live(const std::vector<Side>& sides,
                                         const std::vector<std::string>& names,
                                         const UnchangedCases& unchanged,
                                         const Experiment& experiment, int questions) {
  const Side& old_side = sides.front();
  const Pairing pairing{Pairing::Kind::lock_step,
                        questions * static_cast<int>(names.size() * (sides.size() - 1))};
  ComparisonBudget budget(sides, names.size(), experiment.method);
  const bool runs_cases_together = traits_of(old_side.kind->source).runs_cases_together;
  const bool others_follow = sides.size() == 2 && names.size() > 1 && !runs_cases_together;
  EarlyReport early;
  const auto need = [&](const CaseSeries& pair) -> std::optional<NextJob> {
    // Such a case runs for a later one, or for its stored figure.
    if (!unchanged.needs_verdict(pair.name)) {
      const auto enough = static_cast<std::size_t>(stats::looks(pair.schedule.placements).front());
      return rounds_of(pair) < enough ? std::optional(NextJob()) : std::nullopt;
    }
    const judge::Criteria criteria = judge::criteria_for(pair, experiment.rules, pairing.tests);
    if (others_follow) early.consider(pair, criteria);
    return judge::need_of(pair, criteria);
  };
  const auto revise = [&](double seconds) { return budget.revise(seconds); };
  const std::vector<Run> runs = measure(sides, names, experiment, {need, budget.budget(), revise});

  std::vector<SideComparison> all;
  TrafficJudge traffic(old_side, runs.front(), experiment.method);
  for (std::size_t side = 1; side < sides.size(); ++side) {
    const auto own = [&](const Run& run) {
      return sides.size() == 2 ? run : cases_of_pair(run, old_side, sides[side]);
    };
    Comparison comparison =
        judge::compare(own(runs.front()), own(runs[side]), pairing, experiment.rules);
    comparison.budget = budget.budget().seconds;
    unchanged.add_to(comparison, side);
    if (!runs_cases_together) {
      confirm_in_order(comparison, {old_side, sides[side]}, names, experiment, pairing);
      add_notes(comparison.notes, note_on_costly_cases(runs[side], comparison));
    }
    measure_memory_again(comparison, {old_side, sides[side]}, experiment);
    if (experiment.method.survey_network) traffic.add_verdicts(comparison, sides[side]);
    all.push_back({comparison, runs.front(), pairing.tests});
  }
  return all;
}

}  // namespace

std::vector<SideComparison> compare_sides(const std::vector<Side>& sides,
                                          const Experiment& experiment, const Scope& scope) {
  const Side& old_side = sides.front();
  std::vector<SideComparison> all;
  if (!can_be_run(old_side)) {
    for (const Side& side : std::span(sides).subspan(1)) {
      all.push_back({compare_apart(old_side, side, experiment, scope), old_side.figures.value()});
      all.back().comparison.old_side.name = old_side.description;
    }
    return all;
  }

  const std::vector<std::string> names =
      scope.names.empty() ? select_cases(sides, experiment.selection) : scope.names;
  const UnchangedCases unchanged(sides, names, experiment);
  const std::vector<std::string> timed = scope.times_old_side ? names : unchanged.to_run();
  std::vector<Side> laid_out = sides;
  if (timed.empty()) {
    all = compare_untimed(sides, experiment);
  } else {
    for (Side& side : laid_out) side = with_layouts(std::move(side), experiment.selection);
    if (scope.boundary) return {{screen(laid_out, names.front(), *scope.boundary, experiment), {}}};
    Experiment live = experiment;
    // A stored figure and a peak of memory are both those of a whole run.
    live.method.may_shorten_runs = !scope.times_old_side && !experiment.rules.memory_limit;
    all = compare_live(laid_out, timed, unchanged, live, scope.questions);
  }
  const Clock::time_point deadline = from_now(experiment.method.time_to_explain);
  for (std::size_t i = 0; i < all.size(); ++i) {
    unchanged.add_to(all[i].comparison, i + 1);
    unchanged.add_to(all[i].old_run);
    if (scope.explains && !timed.empty())
      explain::add_explanations(all[i].comparison, {laid_out.front(), laid_out[i + 1]}, experiment,
                                deadline);
  }
  return all;
}

}  // namespace lockstep
