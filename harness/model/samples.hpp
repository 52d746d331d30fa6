#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/fingerprint.hpp"
#include "model/placement.hpp"
#include "model/ranks.hpp"
#include "model/unit.hpp"

namespace lockstep {

/// This holds seconds by part of a step, such as "force" or "pack".
using Phases = std::map<std::string, double>;

/// This holds a benchmark's own figures, such as "bytes_per_second", as Google Benchmark reports
/// them.
using CounterValues = std::map<std::string, double>;

struct Counter {
  double amount = 0;
  bool is_rate = false;  ///< Then the amount is for one iteration.

  double value_at(double seconds) const { return is_rate ? amount / seconds : amount; }
};

using Counters = std::map<std::string, Counter>;

/// This holds the iterations of one turn that were of one kind (a stratum), such as list rebuilds.
struct Sample {
  std::int64_t iterations = 0;
  double seconds = 0;
  Phases phases;
  double delay = 0;  ///< This is the part of the seconds in which other programs had its CPU.
  double self_contention = 0;  ///< This is the part in which its own other threads had.
  CounterValues counters{};
  /// This says how many of each "item" and "byte" the case says that it processed.
  CounterValues work{};
};

using Turn = std::map<std::string, Sample>;  ///< A turn holds a sample for each stratum.
using Turns = std::vector<Turn>;

/// Gives the total without its phases.
inline Sample total_of(const Turn& turn) {
  Sample total;
  for (const auto& [stratum, sample] : turn) {
    total.iterations += sample.iterations;
    total.seconds += sample.seconds;
    total.delay += sample.delay;
    total.self_contention += sample.self_contention;
  }
  return total;
}

/// This holds what one iteration cost one side in one round.
struct Cost {
  double typical = 0;  ///< This is the seconds of an iteration in the median turn.
  double mean = 0;     ///< This is all seconds over all iterations.
  Phases phases;       ///< They are typical seconds.
  /// These are the seconds before the first timed step, and not for each iteration.
  double set_up = 0;
  /// These are cores that it used outside its turns, for each of its threads.
  double background = 0;
  /// This is the share of its turns that its own other threads took from it.
  double self_contention = 0;
  double first_run = 0;  ///< Seconds in the launch's first run, if the case fixes its Iterations.
  bool is_in_order = false;  ///< Every selected case before it had run in the same launch.
};

/// This holds the least and the most of a figure that have been seen.
struct Extremes {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// This holds a case's own count of its items or bytes, over all its runs on one side.
struct WorkCount {
  Extremes each_iteration;
  Extremes each_run;
};

/// One side's part in a long run: a launch in which a case runs for as long as it would alone.
struct LongRun {
  double typical = 0;  ///< Seconds an iteration in the first turns, as in a round.
  double total = 0;    ///< Seconds an iteration over the whole long run.
  double seconds = 0;
  std::int64_t iterations = 0;
  double error = 0;  ///< This is of log(total / typical), less the same of the first side.
};

enum class Status { absent, measured, skipped, failed };

/// This holds what a case says of itself once it is set up.
struct Workload {
  int revision = 1;
  Properties attributes;
  std::optional<Unit>
      unit{};            ///< If its figure is another program's. Its "seconds" are then costs.
  double threshold = 0;  ///< As in MeasureOptions, as is the next.
  double turn_seconds = 0;
  bool is_wall_time = false;  ///< Of a whole command, which may have given its work up.
};

/// Gives the reason for a skip that may as well be a fault, such as an error before the first
/// iteration. It counts as a failure if the old side has a figure.
inline std::string no_result(const std::string& cause) {
  return "no result: " + cause;
}

/// This holds all that one side did with one case.
struct SideSeries {
  Status status = Status::absent;
  std::string reason;  ///< This says why it was skipped, or failed.
  Workload workload;
  std::vector<Cost> rounds;
  std::vector<Cost> as_built{};  ///< Further rounds, of the executable as it is.
  std::vector<LongRun> long_runs{};
  std::int64_t throttled_turns = 0;    ///< They were dropped, and in no round.
  std::vector<RankFigures> by_rank{};  ///< They are those of the first few rounds.
  std::optional<Spread> spread{};      ///< If several ranks take part.
  Counters counters{};
  std::map<std::string, WorkCount> work{};  ///< It goes by its unit, as in a Sample.
};

/// The result is empty if the case gives none.
inline std::string attribute_of(const SideSeries& series, const std::string& name) {
  const auto found = series.workload.attributes.find(name);
  return found == series.workload.attributes.end() ? "" : found->second;
}

inline bool is_in_seconds(const SideSeries& series) {
  return !series.workload.unit || series.workload.unit->cost_unit == "s";
}

/// This says how a case's rounds and long runs were laid out, for all sides alike.
struct Schedule {
  int placements = 1;           ///< Round r has placement r % placements.
  bool code_moves = false;      ///< With the placement, as the data does.
  bool needs_long_run = false;  ///< A round is shorter than the case's run alone.
  double round_seconds = 0;     ///< This says what one more round would take, for all sides.
  double long_run_seconds = 0;
  double quickest_round = 0;      ///< This is the least that one has taken, without the launch.
  std::size_t earlier_cases = 0;  ///< This many selected cases come before it.
  LayoutCounts layouts{};
};

/// Sides that were measured have the same number of rounds, paired by index.
struct CaseSeries {
  std::string name;
  std::vector<SideSeries> sides;
  Schedule schedule{};
};

/// For figures from separate runs, which the JSON shows as rounds.
inline std::vector<Cost> rounds_of_repeats(const std::vector<double>& repeats) {
  std::vector<Cost> rounds;
  rounds.reserve(repeats.size());
  for (const double cost : repeats) rounds.push_back({cost, cost, {}});
  return rounds;
}

/// This says what a launch does with a case.
enum class JobKind {
  as_built,  ///< It is a round of the executables as they are.
  round,     ///< A few turns, at the next placement.
  long_run,  ///< It takes as many steps as the case would run alone.
  profile    ///< Turns under the profiler, which count for no verdict.
};

/// This says what an open case should get next.
struct NextJob {
  JobKind kind = JobKind::round;
  double excess_over_threshold =
      0;  ///< This says how far its log ratio seems to lie past the threshold, if it does.
  bool is_unverified = false;  ///< It would fail the gate if it got no more time.
  double scatter = 0;          ///< This is the sd of its rounds' log ratios so far.
};

}  // namespace lockstep
