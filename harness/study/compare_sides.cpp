#include "study/compare_sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/process/progress.hpp"
#include "measure/budget.hpp"
#include "measure/case_order.hpp"
#include "measure/network.hpp"
#include "side/selection.hpp"
#include "stats/compare.hpp"
#include "stats/paired.hpp"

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
    announce(fmt::format("{} costs {:.1f}% more; going on with the other cases", row.name,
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

/// Less the cases that neither of two sides has, and only a third one brought.
Run cases_of_pair(Run run, const Side& first, const Side& second) {
  std::erase_if(run.cases, [&](const CaseRun& each) {
    return !first.has_case(each.name) && !second.has_case(each.name);
  });
  return run;
}

}  // namespace

std::vector<LiveComparison> compare_live(const std::vector<Side>& sides,
                                         const std::vector<std::string>& names,
                                         const Experiment& experiment, int questions) {
  const Side& old_side = sides.front();
  const Pairing pairing{Pairing::Kind::lock_step,
                        questions * static_cast<int>(names.size() * (sides.size() - 1))};
  const double budget = budget_for(sides, names.size(), experiment.method).count();
  const bool others_follow = sides.size() == 2 && names.size() > 1 && !old_side.side.is_command();
  EarlyReport early;
  const auto need = [&](const CaseSeries& pair) {
    const judge::Criteria criteria = judge::criteria_for(pair, experiment.rules, pairing.tests);
    if (others_follow) early.consider(pair, criteria);
    return judge::need_of(pair, criteria);
  };
  const std::vector<Run> runs =
      measure(sides, names, experiment, {need, {budget, overtime_for(budget)}});

  std::vector<LiveComparison> all;
  TrafficJudge traffic(old_side, runs.front(), experiment.method);
  for (std::size_t side = 1; side < sides.size(); ++side) {
    const auto own = [&](const Run& run) {
      return sides.size() == 2 ? run : cases_of_pair(run, old_side, sides[side]);
    };
    Comparison comparison =
        judge::compare(own(runs.front()), own(runs[side]), pairing, experiment.rules);
    comparison.budget = budget;
    if (comparison.source == Source::workers) {
      confirm_in_order(comparison, {old_side, sides[side]}, names, experiment, pairing);
      add_notes(comparison.notes, note_on_costly_cases(runs[side], comparison));
    }
    measure_memory_again(comparison, {old_side, sides[side]}, experiment);
    if (experiment.method.survey_network) traffic.add_verdicts(comparison, sides[side]);
    all.push_back({comparison, runs.front(), pairing.tests});
  }
  return all;
}

LiveComparison compare_live(const Side& old_side, const Side& new_side,
                            const Experiment& experiment, int questions) {
  const std::vector<Side> sides = {old_side, new_side};
  return compare_live(sides, select_cases(sides, experiment.selection), experiment, questions)
      .front();
}

Finding screen(const std::vector<Side>& pair, const std::string& name, double boundary,
               const Experiment& experiment) {
  const auto need = [&](const CaseSeries& series) {
    return judge::need_to_place(series, boundary);
  };
  const std::vector<Run> runs =
      measure(pair, {name}, experiment, {need, {experiment.method.budget.count()}});
  const CaseRun& after = runs[1].cases.front();
  return judge::verdict_of({name, {runs[0].cases.front().series, after.series}, after.schedule},
                           {boundary, 1});
}

}  // namespace lockstep
