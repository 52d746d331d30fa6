#include "study/stored_figures.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <vector>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "measure/alone.hpp"
#include "stats/curves.hpp"
#include "stats/sequential.hpp"
#include "worker/machine/this_process.hpp"

namespace lockstep {

Comparison StoredFigures::compare(const Run& today) const {
  return judge::compare(baseline_.run, today, pairing_, experiment_.rules);
}

void StoredFigures::add_verdicts(Comparison& comparison, const Run& today, StoredRole role) const {
  for (Finding& row : compare(today).cases) {
    if (!row.ratio) continue;  // The live row tells that story.
    row.gates =
        role == StoredRole::can_fail ? row.verdict == Verdict::slower : role != StoredRole::remark;
    comparison.cases.push_back(std::move(row));
  }
  comparison.stored_role = describe(role, today);
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
}

void StoredFigures::confirm_slowdowns(Comparison& comparison, const Side& old_side) const {
  Experiment again = experiment_;
  again.selection.filter = "^$";
  std::vector<Finding*> suspects;
  for (Finding& row : comparison.cases) {
    if (row.basis != Basis::stored || row.verdict != Verdict::slower || !is_far_slower(row, 1))
      continue;
    suspects.push_back(&row);
    again.selection.also.insert(row.name);
  }
  if (suspects.empty()) return;

  announce("the stored figures are far slower, so measuring the old side again");
  const double share_before = available_cpu_share();
  const Comparison second = compare(run_beside_itself(old_side, again));
  const double share = std::min(share_before, available_cpu_share());
  // Ranks and threads that wait for one another lose far more than the share that others take.
  const Shape& shape = old_side.fingerprint.shape;
  const bool is_in_doubt = share < 0.8 && shape.nodes * shape.ranks_per_node * shape.threads != 1;

  for (Finding* row : suspects) {
    const Finding* repeated = find_row(second, row->name, Basis::stored);
    if (repeated != nullptr && repeated->ratio && repeated->new_seconds < row->new_seconds)
      *row = *repeated;
    row->gates = row->verdict == Verdict::slower && is_far_slower(*row, share);
    if (!row->gates) continue;
    comparison.stored_role =
        "Cases that are slower by far more than any drift count, as they stayed so when measured "
        "again. Something that both sides share has changed.";
    if (!is_in_doubt) continue;
    row->verdict = Verdict::undecided;
    row->ratio.value().low.reset();
    row->ceiling.reset();  // The live row answers for the change.
    row->remarks.push_back(std::format(
        "other programs take {:.0f}% of the CPUs, which may be the cause", 100 * (1 - share)));
  }
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
}

std::string StoredFigures::describe(StoredRole role, const Run& today) const {
  const std::size_t runs = baseline_.recorded.size();
  const bool from_history = std::ranges::any_of(today.cases, [&](const CaseRun& each) {
    return pairing_.drifts.contains(each.name) &&
           pairing_.drifts.at(each.name).degrees_of_freedom >= static_cast<double>(runs);
  });
  constexpr std::array roles = {
      "A remark only: the system's software has not changed.",
      "A slower case fails the gate, because the system's software has changed.",
      "These verdicts count in full.", "These verdicts decide alone, with no old build to run."};
  std::string drift =
      runs < stats::runs_to_learn_drift
          ? std::format("is assumed to be {:.0f}% (sd) until record --add has made {} runs",
                        100 * stats::assumed_drift, stats::runs_to_learn_drift)
          : "comes from the baseline's " + counted(runs, "run");
  if (from_history) drift = "comes from the history, for the cases that it knows";
  return std::format("{} The drift between runs {}.", roles.at(static_cast<std::size_t>(role)),
                     drift);
}

/// That must also hold with the drift that is assumed of any machine, as a few quiet runs may have
/// taught less.
bool StoredFigures::is_far_slower(const Finding& row, double cpu_share) const {
  const stats::Estimate change = stats::change_since({baseline_.run.find(row.name)->cost.typical},
                                                     cpu_share * row.new_seconds.value());
  return stats::judge(change, {row.threshold, pairing_.tests}, 1).verdict == Verdict::slower;
}

}  // namespace lockstep
