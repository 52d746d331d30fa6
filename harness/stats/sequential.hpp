#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/verdict.hpp"
#include "stats/trimmed.hpp"

/// From the rounds' log cost ratios to a verdict. docs/statistics.md gives the reasoning.
namespace lockstep::stats {

/// The numbers of rounds after which the evidence is weighed.
inline constexpr std::array looks = {5, 7, 10, 14, 20, 28, 40, 56, 80, 113, 160, 226};

/// How often a whole suite of unchanged code may be called slower.
inline constexpr double false_alarm_rate = 0.01;

struct Rule {
  double threshold = 0.02;
  int tests = 1;  ///< How many verdicts share the false alarm rate.
};

struct Judgement {
  Verdict verdict = Verdict::undecided;
  CostRatio ratio;
};

/// Judges an estimate of a log ratio that is looked at `look_count` times in all.
Judgement judge(const Estimate& estimate, const Rule& rule, int look_count);

/// The verdict once sampling has stopped, at a look or because the budget ran out.
Judgement judge(const std::vector<double>& log_ratios, const Rule& rule);

/// Whether sampling stops here.
bool is_settled(const std::vector<double>& log_ratios, const Rule& rule);

/// Whether, at a look, the interval lies wholly to one side of `boundary`, a fraction.
bool is_placed(const std::vector<double>& log_ratios, double boundary);

/// The slowdown, as a fraction, that is established 9 times in 10 within `rounds`, whose log ratios
/// have this sd. Nothing if those are too few for a verdict.
std::optional<double> detectable_slowdown(double noise, double rounds, int tests);

/// The further rounds that would give a verdict, if the estimate and the noise stayed as they are.
std::optional<int> rounds_to_settle(const std::vector<double>& log_ratios, const Rule& rule);

}  // namespace lockstep::stats
