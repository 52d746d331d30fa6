#include "measure/case_order.hpp"

#include <algorithm>
#include <cmath>

#include "measure/measure.hpp"
#include "side/kinds.hpp"
#include "stats/curves.hpp"
#include "stats/paired.hpp"
#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"

namespace lockstep {
namespace {

/// One disturbed round, or one odd placement, must not cost a second measurement.
constexpr std::size_t rounds_to_differ = 3;

/// A shared machine's own speed does not change by as much.
bool is_other_time(double seconds, const SideSeries& side) {
  const double usual = stats::overall_cost(side.rounds, 1).typical;
  return seconds > 2 * usual || seconds < usual / 2;
}

bool is_like_before(const CaseSeries& pair, std::size_t round, const Finding& row) {
  constexpr double deviations = 2.5;
  if (!row.ratio) return false;  // It had skipped, and now it runs.
  const double old_seconds = pair.sides[0].rounds.at(round).typical;
  const double new_seconds = pair.sides[1].rounds.at(round).typical;
  const std::vector<double> ratios = stats::log_ratios(row.old_side.rounds, row.new_side.rounds);
  const stats::Estimate usual = stats::trimmed_mean(ratios);
  const double noise = usual.standard_error * std::sqrt(ratios.size());
  return !is_other_time(old_seconds, row.old_side) && !is_other_time(new_seconds, row.new_side) &&
         std::abs(std::log(new_seconds / old_seconds) - usual.center) <
             std::max(std::log1p(row.threshold), deviations * noise);
}

bool behaves_as_before(const CaseSeries& pair, const Finding& row) {
  const std::size_t rounds = std::min(pair.sides[0].rounds.size(), pair.sides[1].rounds.size());
  for (std::size_t round = 0; round < std::min(rounds, rounds_to_differ); ++round) {
    if (is_like_before(pair, round, row)) return true;
  }
  return false;
}

/// In a small suite, most launches hold all the cases anyway.
bool is_confirmed(const Finding& row) {
  if (!row.ratio) return false;
  const CaseSeries pair{row.name, {row.old_side, row.new_side}};
  for (std::size_t round = 0; round < row.new_side.rounds.size(); ++round) {
    if (row.new_side.rounds[round].is_in_order && is_like_before(pair, round, row)) return true;
  }
  return false;
}

/// Three rounds can also differ by their placements, which a whole measurement averages out.
bool is_other_result(const Finding& again, const Finding& before) {
  if (!again.ratio || !before.ratio) return true;
  return is_other_time(again.old_seconds.value(), before.old_side) ||
         std::abs(std::log(again.ratio->estimate / before.ratio->estimate)) >
             std::log1p(before.threshold);
}

bool would_pass(const Finding& row) {
  return row.verdict == Verdict::skipped ||
         (row.ratio && row.verdict >= Verdict::undecided && !fails_undecided(row));
}

/// Where each case has launches of its own, these would have to run all those before it. So one
/// launch of the whole suite first shows which cases take another time in it.
void keep_those_that_differ(std::vector<std::string>& names, const Comparison& comparison,
                            const std::vector<Side>& pair, const Experiment& experiment) {
  const std::unique_ptr<Driver> driver = driver_for({pair, names.size(), experiment});
  const auto old_seconds = driver->time_in_one_launch(0, experiment.method.run_order);
  if (!old_seconds) return;
  const std::map<std::string, double>& before = *old_seconds;
  const std::map<std::string, double> after =
      driver->time_in_one_launch(1, experiment.method.run_order).value();
  std::erase_if(names, [&](const std::string& name) {
    const Finding& row = *find_row(comparison, name, Basis::live);
    if (!before.contains(name) || !after.contains(name)) return true;
    return row.ratio && !is_other_time(before.at(name), row.old_side) &&
           !is_other_time(after.at(name), row.new_side);
  });
}

}  // namespace

void confirm_in_order(Comparison& comparison, const std::vector<Side>& pair,
                      const std::vector<std::string>& names, Experiment experiment,
                      judge::Pairing pairing) {
  pairing.tests = static_cast<int>(std::ceil(pairing.tests / stats::share_of_second_measurement));
  if (overall_verdict(comparison) == Verdict::failed) return;
  std::vector<std::string>& order = experiment.method.run_order;
  std::vector<std::string> unconfirmed;
  for (const std::string& name : names) {
    const Finding* row = find_row(comparison, name, Basis::live);
    if (row == nullptr) continue;
    if (!order.empty() && would_pass(*row) && !is_confirmed(*row)) unconfirmed.push_back(name);
    order.push_back(name);
  }
  if (!unconfirmed.empty()) keep_those_that_differ(unconfirmed, comparison, pair, experiment);
  if (unconfirmed.empty()) return;

  std::set<std::string> dependent;
  const auto need = [&](const CaseSeries& series) -> std::optional<NextJob> {
    if (!dependent.contains(series.name)) {
      if (behaves_as_before(series, *find_row(comparison, series.name, Basis::live)))
        return std::nullopt;
      if (rounds_of(series) >= rounds_to_differ) dependent.insert(series.name);
    }
    return judge::need_of(series, judge::criteria_for(series, experiment.rules, pairing.tests));
  };
  const std::vector<Run> runs = measure(
      pair, unconfirmed, experiment, {need, {comparison.budget, overtime_for(comparison.budget)}});
  comparison.seconds += runs.back().seconds;
  for (Finding& again : judge::compare(runs[0], runs[1], pairing, experiment.rules).cases) {
    const auto row = std::ranges::find(comparison.cases, again.name, &Finding::name);
    const CaseSeries series{again.name, {again.old_side, again.new_side}};
    if (again.basis != Basis::live || again.verdict == Verdict::skipped ||
        (again.ratio && !dependent.contains(again.name) && behaves_as_before(series, *row)))
      continue;
    if (is_other_result(again, *row)) {
      again.earlier_cases = experiment.method.cases_before(again.name);
      again.remarks.emplace_back(
          "it behaves otherwise after the cases before it, so it was measured after them");
    }
    *row = std::move(again);
  }
  sort_worst_first(comparison.cases);
  comparison.curves = stats::curves_of(comparison.cases);
}

}  // namespace lockstep
