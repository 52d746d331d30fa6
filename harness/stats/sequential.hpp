#pragma once

#include <optional>
#include <span>
#include <vector>
#include "model/finding.hpp"
#include "stats/estimate.hpp"

namespace lockstep::stats {

/// This is the one sequential test. It takes a series of log cost ratios, which may be a case's
/// rounds or what its long runs add, and weighs it at a few looks. docs/statistics.md gives the
/// argument.

/// A whole suite of unchanged code may be called slower this often.
inline constexpr double false_alarm_rate = 0.01;

/// The three ways to `slower` spend these shares of that rate.
inline constexpr double share_of_rounds = 0.7;
inline constexpr double share_of_long_runs = 0.2;
inline constexpr double share_of_second_measurement = 0.1;

/// These are the numbers of values after which a series is weighed.
using Looks = std::span<const int>;

/// With several placements, each look at the rounds is after whole cycles.
Looks looks(int placements);
Looks looks_at_long_runs();

/// Gives the share of the error rates that the look after so many values spends. The shares of all
/// looks add up to one. A series that the budget ends between two looks takes the later one's.
double share_of_look(int count, Looks looks);

struct TestPlan {
  double threshold = 0.02;
  int tests = 1;       ///< This many verdicts share the false alarm rate.
  int placements = 1;  ///< The rounds cycle through this many.
  double bias = 0;     ///< The method itself may be off by this share of a log ratio.
  double alarm_rate = false_alarm_rate;  ///< All those verdicts together may spend this.
  LayoutCounts layouts{};
};

struct Judgement {
  Verdict verdict = Verdict::undecided;
  CostRatio ratio;
};

/// This is the one estimator: a trimmed mean. Once each placement has enough rounds to be trimmed,
/// it is taken for each, so that what tells the placements apart no longer counts as noise. Later,
/// the same holds for each layout.
Estimate mean_of_rounds(const std::vector<double>& log_ratios, int placements);

/// Gives the same mean. If a side lacks some layouts, its error also allows for what they could
/// have shown, which no number of rounds in the others removes.
Estimate mean_over_layouts(const std::vector<double>& log_ratios, const TestPlan& plan);

/// Says whether an estimate differs from zero at a look that has this `share`.
bool is_significant(const Estimate& estimate, const TestPlan& plan, double share);

/// Judges an estimate of a log ratio at a look that has this `share`, which is 1 for an only look.
Judgement judge(const Estimate& estimate, const TestPlan& plan, double share);

/// Gives the verdict once sampling has stopped, at a look or because the budget ran out. Where the
/// code moves between rounds, pass the old side's log cost in each of them too.
Judgement judge(const std::vector<double>& log_ratios, const TestPlan& plan,
                std::span<const double> old_log_costs = {});

/// Says whether sampling stops here.
bool is_settled(const std::vector<double>& log_ratios, const TestPlan& plan,
                std::span<const double> old_log_costs = {});

/// Says whether, at a look, the interval lies wholly to one side of `boundary`, which is a
/// fraction.
bool is_placed(const std::vector<double>& log_ratios, double boundary, int placements);

/// Gives the slowdown, as a fraction, that is established 9 times in 10 within `rounds` whose log
/// ratios have this sd. It gives nothing if those are too few for a verdict.
std::optional<double> detectable_slowdown(double noise, double rounds, const TestPlan& plan);

/// Gives the further rounds that would bring a verdict, if the estimate and the noise stayed as
/// they are.
std::optional<int> rounds_to_settle(const std::vector<double>& log_ratios, const TestPlan& plan);

}  // namespace lockstep::stats
