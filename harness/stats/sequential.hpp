#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/finding.hpp"
#include "stats/trimmed.hpp"

/// From the rounds' log cost ratios to a verdict. docs/statistics.md gives the reasoning.
namespace lockstep::stats {

inline constexpr int look_total = 12;

/// The numbers of rounds after which the evidence is weighed. Each is of whole cycles.
const std::array<int, look_total>& looks(int placements);

/// How often a whole suite of unchanged code may be called slower.
inline constexpr double false_alarm_rate = 0.01;

struct TestPlan {
  double threshold = 0.02;
  int tests = 1;       ///< How many verdicts share the false alarm rate.
  int placements = 1;  ///< That the rounds cycle through.
  double bias = 0;     ///< The share of a log ratio by which the method itself may be off.
};

struct Judgement {
  Verdict verdict = Verdict::undecided;
  CostRatio ratio;
};

/// The mean log ratio over the rule's placements.
Estimate mean_of_rounds(const std::vector<double>& log_ratios, const TestPlan& rule);

/// The share of the error rates that the look after so many rounds may spend. They add up to 1.
double share_of_look(int rounds, int placements);

/// Judges an estimate of a log ratio at a look that has this `share`; 1 if it is the only one.
Judgement judge(const Estimate& estimate, const TestPlan& rule, double share);

/// The verdict once sampling has stopped, at a look or because the budget ran out.
Judgement judge(const std::vector<double>& log_ratios, const TestPlan& rule);

/// Whether sampling stops here.
bool is_settled(const std::vector<double>& log_ratios, const TestPlan& rule);

/// Whether, at a look, the interval lies wholly to one side of `boundary`, a fraction.
bool is_placed(const std::vector<double>& log_ratios, double boundary, int placements);

/// The slowdown, as a fraction, that is established 9 times in 10 within `rounds`, whose log ratios
/// have this sd. Nothing if those are too few for a verdict.
std::optional<double> detectable_slowdown(double noise, double rounds, const TestPlan& rule);

/// The further rounds that would give a verdict, if the estimate and the noise stayed as they are.
std::optional<int> rounds_to_settle(const std::vector<double>& log_ratios, const TestPlan& rule);

}  // namespace lockstep::stats
