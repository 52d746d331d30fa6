#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include "base/process/interrupt.hpp"
#include "model/run.hpp"
#include "model/samples.hpp"
#include "side/run_length.hpp"
#include "stats/round_cost.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {

/// This gives a random order of the sides, and the next time its reverse. Were each one drawn
/// afresh, a few rounds would often go mostly one way, and whatever going first does would read as
/// a change.
class FairOrder {
 public:
  void arrange(std::vector<std::size_t>& sides, std::mt19937_64& random) {
    if (std::ranges::is_permutation(sides, owed_)) {
      sides = std::move(owed_);
      owed_.clear();
      return;
    }
    std::ranges::shuffle(sides, random);
    if (sides.size() > 1) owed_.assign(sides.rbegin(), sides.rend());
  }

 private:
  std::vector<std::size_t> owed_;
};

/// This holds what one side did with one case in one launch.
struct SideResult {
  Status status = Status::absent;
  std::string reason;
  Workload workload;
  stats::LongRunTurns turns;  ///< A round has only the first.
  Turn first_run;             ///< It is empty unless the case fixes its Iterations.
  Turns other_runs;           ///< They only tell of its count of items or bytes.
  RankFigures by_rank;
  Counters counters;
  double set_up = 0;
  double background = 0;
  std::vector<protocol::RankReport> profiles;
  bool maybe_crowded = false;  ///< It failed in a way that another side's presence can cause.
  bool throttled_out = false;  ///< It failed only because the GPU stayed throttled.
  bool has_hung = false;
  bool is_fatal = false;  ///< It failed as every other case of this side would.
  std::int64_t throttled_turns = 0;
  HotLoop hot_loop;
};

/// This is one case, as a driver knows it from launch to launch.
struct CaseJob {
  std::string name;
  JobKind kind = JobKind::round;
  std::size_t rounds = 0;     ///< It has had so many.
  double scatter = 0;         ///< See NextJob.
  bool may_postpone = false;  ///< Others should not wait if it proves slow.
  /// There is an entry for each side that has the case.
  std::map<std::size_t, SideResult> results{};

  Seconds profile_length{0};  ///< It is for each side.
  /// The sides should say where their loops lie, if a launch of its own would add less than this to
  /// the case's time. Cases whose loops have moved by different amounts cannot share one.
  Seconds worth_of_hot_loop{0};
  Shifts data_shifts{};

  // The driver finds out the rest.
  std::int64_t steps = 0;  ///< A turn has so many. They are calibrated on first use.
  double seconds = 0;      ///< The job took this long.
  bool postponed = false;  ///< It was put off after one side's set-up, which took those seconds.
  /// It is for one side, or 0 if a turn is as long as the case runs alone.
  double long_run_seconds = 0;
  RunLength length = RunLength::untried;
  protocol::Sharing sharing = protocol::Sharing::none;  ///< Its shortened runs allow this.

  std::size_t cases_before = 0;  ///< This many others had run in the same launch.
  FairOrder set_up_order{};
};

/// Gives the usual length of one side's turns in a round, for a suite of `cases`. Launches differ
/// more than turns do, so many short rounds tell more than few long ones.
inline Seconds round_length(std::size_t cases) {
  return std::clamp(Seconds(0.25) / cases, Seconds(0.006), Seconds(0.05));
}

/// Launches sides and runs their cases. The engine knows sides only by their numbers here.
class Driver {
 public:
  struct Abilities {
    bool moves_data = false;           ///< It can run a case at several placements.
    bool moves_code = false;           ///< Each of those also has its own layout of the code.
    bool runs_cases_together = false;  ///< Every launch runs all the cases.
    bool interleaves = true;           ///< The sides of a launch take turns before it ends.
    LayoutCounts layouts{};
  };

  using SecondsByCase = std::map<std::string, std::map<std::size_t, double>>;

  /// The driver asks this before each job. It leaves out a job that is refused.
  using Proceed = std::function<bool(const CaseJob&)>;

  Driver(const Abilities& abilities, std::uint64_t seed) : random_(seed), abilities_(abilities) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// Launches the `sides`, and fills in their results of the jobs in order. A failure ends the
  /// launches, and leaves the remaining results absent.
  virtual void run(std::vector<std::size_t> sides, const Placement& placement,
                   const std::vector<CaseJob*>& jobs, const Proceed& proceed) = 0;

  /// Has one side set up each case and take a step of it, untimed. It leaves a failure that recurs
  /// for the measurement to report.
  virtual void touch_cases(std::size_t side, const std::vector<std::string>& names,
                           Clock::time_point deadline) = 0;

  /// Has one side run the cases in one launch, each for as long as it would alone, and times none.
  /// It says how each has fared. With no case, the side only starts and ends.
  virtual std::vector<Status> run_whole(std::size_t side,
                                        const std::vector<std::string>& names) = 0;

  /// A driver that needs a launch for each case can also run them all in one, briefly, in the
  /// method's order. This gives each side's seconds for an iteration of the `names` that it has
  /// measured. Other drivers give nothing.
  virtual std::optional<SecondsByCase> time_in_one_launch(
      const std::vector<std::string>& /*names*/) {
    return std::nullopt;
  }

  virtual Notes notes() const { return {}; }

  const Abilities& abilities() const { return abilities_; }

  /// The last launch took this long beside its cases.
  double launch_seconds() const { return launch_seconds_; }

  /// The driver has waited this long for sides that hung.
  double lost_seconds() const { return lost_seconds_; }

  const Overhead& overhead() const { return overhead_; }

 protected:
  std::mt19937_64 random_;
  FairOrder launch_order_;
  Overhead overhead_;
  double launch_seconds_ = 0;
  double lost_seconds_ = 0;

 private:
  Abilities abilities_;
};

}  // namespace lockstep
