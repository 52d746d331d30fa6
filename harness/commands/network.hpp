#pragma once

#include "measure/probe.hpp"
#include "results/baseline.hpp"
#include "results/comparison.hpp"
#include "results/result.hpp"

/// Each does nothing for a side that uses no network.
namespace lockstep {

/// Fills in the result's traffic, as the least of so many surveys.
void add_traffic(Result& result, const ProbedSide& side, std::size_t surveys,
                 const Settings& settings);

/// Compares sides' traffic with one reference's, which is surveyed no more often than needed.
class TrafficJudge {
 public:
  TrafficJudge(const ProbedSide& reference, const Result& result, const Settings& settings)
      : reference_(reference), result_(result), settings_(settings) {}

  void add_verdicts(Comparison& comparison, const ProbedSide& side);

 private:
  const ProbedSide& reference_;
  const Result& result_;
  const Settings& settings_;
  std::map<std::vector<const CaseResult*>, std::vector<Traffic>> surveys_;
};

/// Holds the side that gave `today` against the baseline's stored traffic.
void add_stored_traffic(Comparison& comparison, const Baseline& baseline, const ProbedSide& side,
                        const Result& today, bool gates, const Settings& settings);

}  // namespace lockstep
