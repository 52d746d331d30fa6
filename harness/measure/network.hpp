#pragma once

#include "model/baseline.hpp"
#include "model/comparison.hpp"
#include "model/experiment.hpp"
#include "model/run.hpp"
#include "side/side.hpp"

/// Each does nothing for a side that uses no network.
namespace lockstep {

/// Fills in the result's traffic, as the least of so many surveys.
void add_traffic(Run& run, const Side& side, std::size_t surveys, const Method& method);

/// Compares sides' traffic with one reference's, which is surveyed no more often than needed.
class TrafficJudge {
 public:
  TrafficJudge(const Side& reference, const Run& run, const Method& method)
      : reference_(reference), run_(run), method_(method) {}

  void add_verdicts(Comparison& comparison, const Side& side);

 private:
  const Side& reference_;
  const Run& run_;
  const Method& method_;
  std::map<std::vector<const CaseRun*>, std::vector<Traffic>> surveys_;
};

/// Holds the side that gave `today` against the baseline's stored traffic.
void add_stored_traffic(Comparison& comparison, const Baseline& baseline, const Side& side,
                        const Run& today, bool gates, const Method& method);

}  // namespace lockstep
