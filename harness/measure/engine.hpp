#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "measure/scheduler.hpp"
#include "model/run.hpp"
#include "model/samples.hpp"
#include "side/driver.hpp"

namespace lockstep {

struct Measurement {
  std::vector<CaseSeries> cases;
  Notes notes;
  bool alternated = false;
  double seconds = 0;
  Overhead overhead;
};

struct StopRule {
  /// This is asked after each of a case's jobs, of one side or of two. Of more, each is paired with
  /// the first, and leaves the case when it fails or that pair has had enough: when this gives
  /// nothing.
  std::function<std::optional<NextJob>(const CaseSeries&)> need;
  Budget budget;
  /// This is asked once each case has had a round, with the seconds that they then seem to need.
  std::function<Budget(double need)> revise_budget{};
};

/// This says what the engine is to measure. It knows the sides only by their numbers.
struct Workplan {
  struct Case {
    std::string name;
    std::set<std::size_t> sides;  ///< These sides have the case.
  };

  std::size_t sides = 0;
  std::vector<Case> cases;
  bool alternate = false;    ///< Each side gets launches of its own.
  bool keeps_order = false;  ///< Each case runs after all those before it.
};

/// Gives the seconds since the measurement began.
using Stopwatch = std::function<double()>;

/// Measures until each case has had enough or has failed, or the budget is spent.
Measurement run_engine(const Workplan& plan, const StopRule& stop, Driver& driver,
                       const Stopwatch& stopwatch, std::uint64_t seed);

/// Gives the least that a verdict on the case takes, on all its sides.
double seconds_for_a_verdict(const Schedule& schedule);

/// Says how many rounds the case has had.
std::size_t rounds_of(const CaseSeries& series);

}  // namespace lockstep
