#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "measure/scheduler.hpp"
#include "model/experiment.hpp"
#include "model/next_job.hpp"
#include "model/run.hpp"
#include "side/driver.hpp"
#include "side/probe.hpp"

namespace lockstep {

struct Measurement {
  std::vector<CaseSeries> cases;
  Notes notes;
  bool alternated = false;
  double seconds = 0;
  Overhead overhead;
};

struct StopRule {
  /// Asked after each of a case's jobs, of one side or of two. Of more, each is paired with the
  /// first, and leaves the case when it fails or that pair has had enough: when this gives nothing.
  std::function<std::optional<NextJob>(const CaseSeries&)> need;
  Budget budget;
};

/// Measures the named cases on any number of sides, until each case has had enough or has failed,
/// or the budget is spent. The code moves from round to round if every side has layouts.
Measurement run_engine(const std::vector<Side>& sides, const std::vector<std::string>& names,
                       const Experiment& experiment, const StopRule& stop, std::uint64_t seed);

/// The one that suits the sides, which must outlive it.
std::unique_ptr<Driver> driver_for(const std::vector<Side>& sides, std::size_t cases,
                                   const Experiment& experiment, std::uint64_t seed);

/// How many rounds the case has had.
std::size_t rounds_of(const CaseSeries& series);

}  // namespace lockstep
