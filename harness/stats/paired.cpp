#include "stats/paired.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numbers>
#include <utility>

#include "stats/counters.hpp"
#include "stats/remarks.hpp"
#include "stats/round_cost.hpp"
#include "stats/total_time.hpp"

namespace lockstep::judge {
namespace {

/// This is the chance that a long run's bound on the excess is too low.
constexpr double delta_tail = 0.025;

/// A case that is still open by then gets a long run, in case that shows what its rounds cannot.
constexpr int rounds_before_a_long_run = 24;

/// One side's turns are longer than the other's, by the ratio, so they do not meet interrupts and
/// cold caches alike. No number of rounds removes that.
constexpr double bias_of_unequal_turns = 0.025;

/// The executables as they are get a round in the first cycle, and one more to confirm a change.
bool needs_as_built(const CaseSeries& pair, double threshold) {
  const SideSeries& after = pair.sides[1];
  if (!pair.schedule.code_moves || std::ssize(after.rounds) < pair.schedule.placements / 2)
    return false;
  return after.as_built.empty() ||
         (after.as_built.size() == 1 &&
          std::abs(std::log(as_built_ratio(pair).value())) > std::log1p(threshold));
}

Finding row_for(const CaseSeries& pair) {
  Finding row;
  row.name = pair.name;
  row.old_side = pair.sides[0];
  row.new_side = pair.sides[1];
  return row;
}

/// This holds all that is known of a pair that can be compared.
class PairedTest {
 public:
  PairedTest(const CaseSeries& pair, const Criteria& criteria)
      : pair_(pair),
        plan_{criteria.threshold,
              criteria.tests,
              pair.schedule.placements,
              bias_of_unequal_turns,
              stats::share_of_rounds * stats::false_alarm_rate,
              pair.schedule.layouts},
        limit_(std::log1p(criteria.threshold)),
        ceiling_(criteria.ceiling),
        background_cost_(background_cost_of(pair.sides[0], pair.sides[1])),
        ratios_(stats::log_ratios(pair.sides[0].rounds, pair.sides[1].rounds)),
        delta_(pair) {
    const std::optional<stats::WorkChange> work = stats::work_change(pair.sides[0], pair.sides[1]);
    for (double& ratio : ratios_)
      ratio += std::log1p(background_cost_) - std::log(work ? work->ratio() : 1);
    if (pair.schedule.code_moves) old_log_costs_ = stats::log_costs(pair.sides[0].rounds);
    typical_ = stats::mean_over_layouts(ratios_, plan_);
    of_rounds_ = stats::judge(ratios_, plan_, old_log_costs_);
  }

  double background_cost() const { return background_cost_; }
  double scatter() const { return typical_.scatter(ratios_.size()); }

  stats::Judgement judgement() const {
    if (recurs()) return judge_total_time();
    stats::Judgement judgement = of_rounds_;
    if (!pair_.schedule.needs_long_run || !judgement.ratio.high) return judgement;
    double high = HUGE_VAL;
    if (delta_.long_runs() > 0) {
      const double center = std::log(judgement.ratio.estimate);
      // Until it recurs, a large excess of either sign shows how far such a figure can be off.
      const double excess = delta_.estimate().center;
      high = center + (awaits_recurrence() ? std::abs(excess) : excess) +
             std::hypot(std::log(*judgement.ratio.high) - center, delta_margin());
      judgement.ratio.high = std::max(*judgement.ratio.high, std::exp(high));
    }
    if (judgement.verdict != Verdict::slower && high >= limit_) {
      judgement.verdict = Verdict::undecided;
    }
    return judgement;
  }

  /// The upper end of the interval, once that covers total time.
  std::optional<double> at_most() const {
    const bool lacks_long_run = pair_.schedule.needs_long_run && delta_.long_runs() == 0;
    return lacks_long_run ? std::nullopt : judgement().ratio.high;
  }

  bool is_below_ceiling() const { return at_most().value_or(HUGE_VAL) < 1 + ceiling_; }

  std::optional<JobKind> next_job() const {
    const stats::Looks looks = stats::looks(pair_.schedule.placements);
    const bool has_rounds_left = rounds() < looks.back();
    if (has_rounds_left && !std::ranges::binary_search(looks, rounds())) return JobKind::round;
    const bool is_settled = stats::is_settled(ratios_, plan_, old_log_costs_);
    if (!pair_.schedule.needs_long_run)
      return is_settled ? std::nullopt : std::optional(JobKind::round);

    // Once the rounds lie below the ceiling, only long runs stand between the case and a pass.
    const bool may_pass = of_rounds_.ratio.high.value_or(HUGE_VAL) < 1 + ceiling_;
    if (delta_.long_runs() == 0) {
      // A suspect's rounds go first, as they will likely name it sooner than a long run ends.
      const bool is_due = (may_pass && excess_over_threshold() == 0) || is_settled ||
                          rounds() >= rounds_before_a_long_run;
      return is_due ? JobKind::long_run : JobKind::round;
    }
    if (awaits_recurrence() || is_between_long_run_looks()) return JobKind::long_run;

    if (judgement().verdict != Verdict::undecided) {
      return is_settled || recurs() ? std::nullopt : std::optional(JobKind::round);
    }
    const bool long_run_may_help =
        is_settled || delta_.estimate().center > limit_ / 2 || (may_pass && !is_below_ceiling());
    if (delta_.long_runs() < stats::looks_at_long_runs().back() && long_run_may_help &&
        !(has_rounds_left && rounds_are_the_better_buy())) {
      return JobKind::long_run;
    }
    return has_rounds_left ? std::optional(JobKind::round) : std::nullopt;
  }

  bool is_placed(double boundary) const {
    return stats::is_placed(ratios_, boundary, pair_.schedule.placements);
  }

  double excess_over_threshold() const {
    return std::max(0.0, typical_.center + std::max(0.0, delta_.estimate().center) - limit_);
  }

  /// It supposes that the estimates and the noise stay as they are. It gives nothing if no time
  /// would do.
  std::optional<double> seconds_to_settle() const {
    const std::optional<int> more_rounds = of_rounds_.verdict == Verdict::undecided
                                               ? stats::rounds_to_settle(ratios_, plan_)
                                               : rounds();
    if (!more_rounds || !next_job()) return std::nullopt;
    return *more_rounds * pair_.schedule.round_seconds +
           long_runs_to_settle() * pair_.schedule.long_run_seconds;
  }

 private:
  int rounds() const { return static_cast<int>(ratios_.size()); }
  double delta_margin() const { return delta_.estimate().margin(delta_tail); }

  bool recurs() const { return delta_.recurs(limit_ / 2); }

  /// The sum gives the size and the interval. A change in it counts only if the rounds or the long
  /// runs pass the test on their own, so these two tests are all that can raise a false alarm.
  stats::Judgement judge_total_time() const {
    const stats::Estimate delta = delta_.estimate();
    const double share = stats::share_of_look(delta_.long_runs(), stats::looks_at_long_runs());
    stats::TestPlan plan = plan_;
    plan.alarm_rate = stats::share_of_long_runs * stats::false_alarm_rate;
    const stats::Estimate sum = stats::sum_of(typical_, delta);
    stats::Judgement total = stats::judge(sum, plan, share);
    const bool has_changed = total.verdict == Verdict::slower || total.verdict == Verdict::faster;
    const bool by_long_runs =
        delta.center * sum.center > 0 && stats::is_significant(delta, plan, share);
    if (has_changed && !by_long_runs && of_rounds_.verdict != total.verdict)
      total.verdict = Verdict::undecided;
    return total;
  }

  /// Rounds are far cheaper than long runs. So they go first if twice as many would do, or if a
  /// second spent on them narrows the interval more. Each part's variance falls as its time grows.
  bool rounds_are_the_better_buy() const {
    const double margin = typical_.margin(
        delta_tail * stats::share_of_look(rounds(), stats::looks(pair_.schedule.placements)));
    const double then = typical_.center + delta_.estimate().center +
                        std::hypot(margin / std::numbers::sqrt2, delta_margin());
    const double in_rounds = rounds() * pair_.schedule.round_seconds;
    const double in_long_runs = delta_.long_runs() * pair_.schedule.long_run_seconds;
    const double delta_high = std::max(0.0, delta_.estimate().center) + delta_margin();
    return then < limit_ || margin * margin / in_rounds > delta_high * delta_high / in_long_runs;
  }

  /// An excess that would matter, whatever the verdict, is followed until it can recur.
  bool awaits_recurrence() const {
    return delta_.long_runs() < stats::looks_at_long_runs().front() &&
           std::abs(delta_.estimate().center) >
               std::max({limit_, std::abs(typical_.center) / 10, 2 * delta_margin()});
  }

  bool is_between_long_run_looks() const {
    const int count = delta_.long_runs();
    return count < stats::looks_at_long_runs().back() &&
           !std::ranges::binary_search(stats::looks_at_long_runs(), count) && recurs();
  }

  double long_runs_to_settle() const {
    if (!pair_.schedule.needs_long_run) return 0;
    if (delta_.long_runs() == 0) return 2;
    const double room = std::abs(limit_ - typical_.center - delta_.estimate().center) / 2;
    const double needed = delta_.long_runs() * std::pow(delta_margin() / room, 2);
    return std::clamp<double>(needed, stats::looks_at_long_runs().front(),
                              stats::looks_at_long_runs().back());
  }

  const CaseSeries& pair_;
  stats::TestPlan plan_;
  double limit_;
  double ceiling_;
  double background_cost_;
  std::vector<double> ratios_;
  std::vector<double> old_log_costs_;
  LongRunDelta delta_;
  stats::Estimate typical_;
  stats::Judgement of_rounds_;
};

bool can_be_compared(const CaseSeries& pair) {
  Finding row = row_for(pair);
  return !judge_incomparable(row);
}

std::optional<LongRunSize> long_run_size_of(const SideSeries& side) {
  if (side.long_runs.empty()) return std::nullopt;
  const LongRun longest = std::ranges::max(side.long_runs, {}, &LongRun::iterations);
  return LongRunSize{longest.seconds, longest.iterations, side.long_runs.size()};
}

/// A case that fixes its Iterations makes one run when it is alone, first calls and all. This gives
/// the pair by those runs, if they are much slower than the later ones that its turns are. A
/// slowdown that the later ones have already shown stands.
std::optional<CaseSeries> by_first_runs(const CaseSeries& pair, const Criteria& criteria) {
  constexpr double much_slower = 1.1;
  bool matters = false;
  for (const SideSeries& side : pair.sides) {
    std::vector<double> ratios;
    for (const Cost& round : side.rounds) {
      if (round.first_run == 0) return std::nullopt;
      ratios.push_back(round.first_run / round.typical);
    }
    matters = matters || (!ratios.empty() && stats::median(ratios) > much_slower);
  }
  if (!matters || !can_be_compared(pair) ||
      PairedTest(pair, criteria).judgement().verdict == Verdict::slower)
    return std::nullopt;
  CaseSeries first = pair;
  for (SideSeries& side : first.sides) {
    for (std::vector<Cost>* rounds : {&side.rounds, &side.as_built}) {
      for (Cost& round : *rounds) {
        if (round.first_run > 0) round.typical = std::exchange(round.first_run, 0);
      }
    }
  }
  return first;
}

/// Such a case can be slower by its first runs or by its later ones, which are two tests.
Criteria for_each_way(const CaseSeries& pair, Criteria criteria) {
  const std::vector<Cost>& rounds = pair.sides[1].rounds;
  if (!rounds.empty() && rounds.front().first_run > 0) criteria.tests *= 2;
  return criteria;
}

}  // namespace

Criteria criteria_for(const CaseSeries& pair, const Rules& rules, int tests) {
  const double threshold = rules.threshold_for(pair);
  return {threshold, tests, rules.ceiling_for(pair.name, threshold)};
}

Finding verdict_of(const CaseSeries& pair, const Criteria& asked) {
  const Criteria criteria = for_each_way(pair, asked);
  if (const auto first = by_first_runs(pair, criteria)) return verdict_of(*first, criteria);
  Finding row = row_for(pair);
  row.threshold = criteria.threshold;
  row.ceiling = criteria.ceiling;
  const auto fill = [&](const SideSeries& side, std::optional<double>& seconds, Phases& phases) {
    if (side.status != Status::measured) return;
    const Cost cost = stats::overall_cost(side.rounds, pair.schedule.placements);
    seconds = cost.typical;
    phases = cost.phases;
  };
  fill(row.old_side, row.old_seconds, row.old_phases);
  fill(row.new_side, row.new_seconds, row.new_phases);
  if (judge_incomparable(row)) return row;

  const PairedTest test(pair, criteria);
  const stats::Judgement judgement = test.judgement();
  row.verdict = judgement.verdict;
  row.ratio = judgement.ratio;
  row.at_most = test.at_most();
  const std::optional<stats::WorkChange> work = stats::work_change(row.old_side, row.new_side);
  row.long_run = long_run_size_of(row.new_side);
  row.as_built_ratio = as_built_ratio(pair);
  row.remarks = remarks_on(pair, row, test.background_cost());
  if (work) {
    row.work_unit = work->unit;
    row.remarks = {std::format(
        "an iteration went from {0:g} to {1:g} {2}s, so the time for each {2} is judged",
        work->before, work->after, work->unit)};
  }

  // The ratio is known far better than either time, so the figures shown follow it.
  const double shown =
      row.old_seconds.value() * judgement.ratio.estimate * (work ? work->ratio() : 1);
  for (auto& phase : row.new_phases) phase.second *= shown / row.new_seconds.value();
  row.new_seconds = shown;
  for (const auto& [name, counter] : row.old_side.counters)
    row.old_counters[name] = counter.value_at(row.old_seconds.value());
  for (const auto& [name, counter] : row.new_side.counters)
    row.new_counters[name] = counter.value_at(shown);
  if (row.verdict == Verdict::undecided) row.seconds_to_settle = test.seconds_to_settle();
  return row;
}

std::optional<NextJob> need_of(const CaseSeries& pair, const Criteria& asked) {
  const Criteria criteria = for_each_way(pair, asked);
  if (!can_be_compared(pair)) return std::nullopt;
  if (const auto first = by_first_runs(pair, criteria)) return need_of(*first, criteria);
  const PairedTest test(pair, criteria);
  const std::optional<JobKind> job =
      needs_as_built(pair, criteria.threshold) ? JobKind::as_built : test.next_job();
  if (!job) return std::nullopt;
  return NextJob{*job, test.excess_over_threshold(), !test.is_below_ceiling(), test.scatter()};
}

std::optional<NextJob> need_to_place(const CaseSeries& pair, double boundary) {
  if (!can_be_compared(pair)) return std::nullopt;
  const Criteria criteria{boundary, 1, 0};
  if (const auto first = by_first_runs(pair, criteria)) return need_to_place(*first, boundary);
  const PairedTest test(pair, criteria);
  const std::optional<JobKind> job = test.next_job();
  // That it lies below takes a long run to tell, but not that it lies above.
  const bool is_placed = test.is_placed(boundary) &&
                         (job != JobKind::long_run || test.judgement().ratio.low > 1 + boundary);
  return !job || is_placed ? std::nullopt : std::optional(NextJob{*job});
}

bool judge_incomparable(Finding& row) {
  const SideSeries& before = row.old_side;
  const SideSeries& after = row.new_side;
  const auto decide = [&](Verdict verdict, const std::string& reason) {
    row.verdict = verdict;
    row.reason = reason;
    return true;
  };
  if (after.status == Status::failed) return decide(Verdict::failed, after.reason);
  if (before.status == Status::failed) return decide(Verdict::failed, before.reason);
  if (after.status == Status::absent)
    return decide(Verdict::failed, "the new side lacks this case");
  if (after.status == Status::skipped) {
    if (before.status != Status::measured) return decide(Verdict::skipped, after.reason);
    return decide(Verdict::failed,
                  "the old side ran it, but the new side skips it: " + after.reason);
  }
  if (before.status == Status::absent)
    return decide(Verdict::new_case, "the old side lacks this case");
  if (before.status == Status::skipped) {
    return decide(Verdict::new_case, "the old side skips it: " + before.reason);
  }
  if (before.workload.revision != after.workload.revision) {
    return decide(Verdict::new_case,
                  std::format("its workload went from revision {} to {}", before.workload.revision,
                              after.workload.revision));
  }
  const Unit old_unit = before.workload.unit.value_or(Unit{"time", "s"});
  const Unit new_unit = after.workload.unit.value_or(Unit{"time", "s"});
  if (old_unit.cost_unit != new_unit.cost_unit) {
    row.old_seconds.reset();
    return decide(Verdict::failed, std::format("it is in '{}' on the old side, but '{}' on the new",
                                               old_unit.name, new_unit.name));
  }
  return false;
}

}  // namespace lockstep::judge
