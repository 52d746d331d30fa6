#include "measure/case_order.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>

#include "base/seed.hpp"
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

/// So many rounds that show no difference clear a case, though noise keeps them from agreeing.
constexpr std::size_t most_rounds = 12;

bool is_other_time(double seconds, const SideSeries& side) {
  const double usual = std::exp(stats::trimmed_mean(stats::log_costs(side.rounds)).center);
  return stats::is_other_work(seconds, usual);
}

/// This holds a case's rounds after the cases before it against its row, which has its other
/// rounds.
class OrderCheck {
 public:
  explicit OrderCheck(const Finding& row) : row_(row) {}

  OrderCheck(const Finding& row, const SideSeries& before, const SideSeries& after) : row_(row) {
    for (std::size_t i = 0; i < std::min(before.rounds.size(), after.rounds.size()); ++i)
      add(before.rounds[i].typical, after.rounds[i].typical);
  }

  void add(double old_seconds, double new_seconds) {
    old_seconds_.push_back(old_seconds);
    new_seconds_.push_back(new_seconds);
  }

  std::size_t rounds() const { return old_seconds_.size(); }
  bool differs() const { return outcome() == Outcome::differs; }

  bool is_cleared() const {
    return outcome() == Outcome::agrees || (rounds() >= most_rounds && !differs());
  }

 private:
  enum class Outcome : std::uint8_t { agrees, open, differs };

  Outcome outcome() const {
    constexpr double deviations = 2.5;
    if (rounds() == 0) return Outcome::open;
    // A row without a ratio had skipped, and now it runs.
    if (!row_.ratio || is_other_time(stats::median(old_seconds_), row_.old_side) ||
        is_other_time(stats::median(new_seconds_), row_.new_side))
      return Outcome::differs;

    const std::vector<double> ratios =
        stats::log_ratios(row_.old_side.rounds, row_.new_side.rounds);
    const stats::Estimate usual = stats::trimmed_mean(ratios);
    const double noise = usual.scatter(ratios.size());
    std::vector<double> own(rounds());
    std::ranges::transform(new_seconds_, old_seconds_, own.begin(),
                           [](double after, double before) { return std::log(after / before); });
    const stats::Estimate in_order = stats::trimmed_mean(own);
    const double shift = std::abs(in_order.center - usual.center);

    // However noisy the rounds are, a shift as large as the ceiling must not pass for agreement.
    const double tolerance =
        std::max(std::log1p(row_.threshold),
                 std::min(deviations * noise, std::log1p(row_.ceiling.value_or(0) / 2)));
    if (shift < tolerance) return Outcome::agrees;
    const double error = std::max(in_order.standard_error, noise / std::sqrt(rounds()));
    return shift > deviations * std::hypot(error, usual.standard_error) ? Outcome::differs
                                                                        : Outcome::open;
  }

  const Finding& row_;
  std::vector<double> old_seconds_;
  std::vector<double> new_seconds_;
};

/// In a small suite, most launches hold all the cases anyway.
bool is_confirmed(const Finding& row) {
  if (!row.ratio) return false;
  OrderCheck check(row);
  for (std::size_t i = 0; i < row.new_side.rounds.size() && !check.is_cleared(); ++i) {
    if (row.new_side.rounds[i].is_in_order)
      check.add(row.old_side.rounds.at(i).typical, row.new_side.rounds[i].typical);
  }
  return check.is_cleared();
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

/// Where each case has launches of its own, these would have to run all those before it. So a few
/// launches of the whole suite first show which cases behave otherwise in it.
void keep_those_that_differ(std::vector<std::string>& names, const Comparison& comparison,
                            const std::vector<Side>& pair, const Experiment& experiment) {
  const std::unique_ptr<Driver> driver = driver_for({pair, names.size(), experiment, next_seed()});
  const Clock::time_point deadline = from_now(Seconds(comparison.seconds / 2));
  std::map<std::string, OrderCheck> checks;
  for (const std::string& name : names)
    checks.emplace(name, *find_row(comparison, name, Basis::live));

  std::set<std::string> kept;
  std::vector<std::string> open = names;
  for (std::size_t round = 1; !open.empty(); ++round) {
    std::optional<Driver::SecondsByCase> seconds = driver->time_in_one_launch(open);
    if (!seconds) return;
    const bool is_last =
        round == most_rounds || (round >= rounds_to_differ && Clock::now() > deadline);
    std::erase_if(open, [&](const std::string& name) {
      const std::map<std::size_t, double>& sides = (*seconds)[name];
      if (sides.size() == 1) kept.insert(name);  // The other side has failed or skipped.
      if (sides.size() < 2) return true;
      OrderCheck& check = checks.at(name);
      check.add(sides.at(0), sides.at(1));
      if (is_last && check.differs()) kept.insert(name);
      return is_last || check.is_cleared();
    });
  }
  std::erase_if(names, [&](const std::string& name) { return !kept.contains(name); });
}

}  // namespace

Budget second_budget(const Comparison& comparison) {
  const double overtime = overtime_for(comparison.budget);
  const bool fails =
      overall_verdict(comparison) == Verdict::slower || has_row(comparison, fails_undecided);
  return fails ? Budget{overtime} : Budget{comparison.budget, overtime};
}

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

  const auto need = [&](const CaseSeries& series) -> std::optional<NextJob> {
    const Finding& row = *find_row(comparison, series.name, Basis::live);
    if (OrderCheck(row, series.sides[0], series.sides[1]).is_cleared()) return std::nullopt;
    return judge::need_of(series, judge::criteria_for(series, experiment.rules, pairing.tests));
  };
  const std::vector<Run> runs =
      measure(pair, unconfirmed, experiment, {need, second_budget(comparison)});

  comparison.seconds += runs.back().seconds;
  for (Finding& again : judge::compare(runs[0], runs[1], pairing, experiment.rules).cases) {
    const auto row = std::ranges::find(comparison.cases, again.name, &Finding::name);
    if (again.basis != Basis::live || again.verdict == Verdict::skipped) continue;
    if (again.ratio && again.verdict != Verdict::slower &&
        !OrderCheck(*row, again.old_side, again.new_side).differs())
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
