#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/probe.hpp"
#include "model/result.hpp"

namespace lockstep {

struct Measurement {
  std::vector<CaseSeries> cases;
  std::vector<std::string> notes;
  bool alternated = false;
  double seconds = 0;
  double seconds_per_round = 0;  ///< Of the last whole round.
  Overhead overhead;
};

/// From this many cases on, a suspect is not made to wait for the others.
constexpr std::size_t cases_of_a_long_suite = 20;

/// Asked after each of a case's rounds, of one side or of two. Of more, each is paired with the
/// first, and leaves the case when it fails or that pair has had enough. Nothing once the case has
/// had enough; otherwise how suspicious it looks, as the log ratio past the threshold; 0 for not at
/// all.
using Suspicion = std::function<std::optional<double>(const CaseSeries&)>;

/// Runs rounds of the named cases on any number of sides, until each case has had enough or has
/// failed, or the budget is spent. Every case gets one round, whatever the budget.
Measurement measure(const std::vector<ProbedSide>& sides, const std::vector<std::string>& names,
                    const Settings& settings, const Suspicion& suspicion);

/// How many rounds the case has had.
std::size_t rounds_of(const CaseSeries& series);

}  // namespace lockstep
