#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <set>
#include "base/process/time_slices.hpp"
#include "formats/benchmark_rows.hpp"
#include "side/kinds.hpp"
#include "side/side.hpp"

namespace lockstep {

/// This says what the driver asks of one launch of an outside program. A program that cannot pick
/// its cases, or repeat them, ignores it.
struct ProgramRequest {
  std::vector<std::string> names{};  ///< These cases are to run.
  double min_time = 0;               ///< Each repetition is to take at least this many seconds.
  int repetitions = 1;
  bool with_counts = false;   ///< The profiler is to count what Kokkos does.
  bool is_shortened = false;  ///< The only case is to run its `shortened_iterations`.
};

/// This holds what one launch tells of one case.
struct CaseFigures {
  readers::Repetitions repetitions;
  Workload workload{};
};

/// This is one launch of a program that knows nothing of Lockstep. Each kind of program says here
/// how it is told what to run, and how its figures are read.
class ProgramLaunch {
 public:
  ProgramLaunch() = default;
  ProgramLaunch(const ProgramLaunch&) = delete;
  ProgramLaunch& operator=(const ProgramLaunch&) = delete;
  virtual ~ProgramLaunch() = default;

  virtual Command command() const = 0;
  virtual Seconds timeout() const = 0;

  /// The status is `failed` if the launch failed, or lacks the case.
  virtual CaseFigures figures_of(const TimedProcess& run, const std::string& name) = 0;

  /// Gives what the profiler left if it was loaded, as a text for each process.
  virtual std::vector<std::string> profiles() const { return {}; }
};

/// `launch` starts the side, as built or in one of its layouts.
using MakeLaunch = std::unique_ptr<ProgramLaunch> (*)(const Side& side, const LaunchSpec& launch,
                                                      const ProgramRequest& request);

/// Gives the launch with one of Lockstep's libraries preloaded, and the variable that it reads.
LaunchSpec with_preload(LaunchSpec launch, const std::string& library, const std::string& variable,
                        const std::string& value);

/// Drives every program that knows nothing of Lockstep. It runs the sides in slices of time where
/// it may, so that they meet the same noise, and otherwise one after another.
class ProgramDriver : public Driver {
 public:
  ProgramDriver(DriverSetup setup, const Abilities& abilities, MakeLaunch make_launch);

  void run(std::vector<std::size_t> sides, const Placement& placement,
           const std::vector<CaseJob*>& jobs, const Proceed& proceed) override;
  void touch_cases(std::size_t side, const std::vector<std::string>& names,
                   Clock::time_point deadline) override;
  std::vector<Status> run_whole(std::size_t side, const std::vector<std::string>& names) override;
  std::optional<SecondsByCase> time_in_one_launch(const std::vector<std::string>& names) override;

 private:
  /// This holds what a first launch of each side, alone, has shown of a case.
  struct Pace {
    double longest = 0;   ///< A repetition takes this many seconds on the slowest side.
    double off_cpu = 0;   ///< Its time and its CPU time differ by at most this share.
    int repetitions = 0;  ///< A round has this many.
    std::map<std::size_t, Counters> counters{};
    bool is_shortened = false;
    double whole_run = 0;  ///< A shortened case would take this many seconds on the slowest side.
  };

  struct Ended {
    std::unique_ptr<ProgramLaunch> launch;
    TimedProcess run;
  };

  /// This is one side's launch of one case.
  struct Launched {
    readers::Repetitions repetitions;
    double running_share = 1;  ///< It was not stopped for this share of its time.
    Seconds ran{0};
    std::vector<std::string> profiles{};
  };
  using Launches = std::map<std::size_t, Launched>;

  std::map<std::size_t, Ended> run_to_ends(std::vector<std::size_t> sides,
                                           const ProgramRequest& request,
                                           const std::optional<Slicing>& slicing);
  void run_together(const std::vector<std::size_t>& sides, const std::vector<CaseJob*>& jobs);
  void run_alone(std::vector<std::size_t> sides, CaseJob& job);
  Launches launch(const std::vector<std::size_t>& sides, ProgramRequest request,
                  std::optional<Seconds> slice);
  bool tries_shortening(const std::vector<std::size_t>& sides, const CaseJob& job) const;
  std::optional<Pace> find_shortened_pace(const std::vector<std::size_t>& sides,
                                          const std::string& name);
  std::optional<Pace> find_pace(const std::vector<std::size_t>& sides, CaseJob& job);
  static Pace pace_of(const Launches& launches);
  void take_round(const std::vector<std::size_t>& sides, Pace& pace, CaseJob& job);
  void add_long_run(const std::vector<std::size_t>& sides, const Pace& pace, CaseJob& job);
  void add_counts(const std::vector<std::size_t>& sides, CaseJob& job);
  static bool are_measured(const Launches& launches);
  static bool record_lacks(const Launches& launches, CaseJob& job);

  std::vector<Side> sides_;
  Method method_;
  MakeLaunch make_launch_;
  Placement placement_;  ///< Outside `run`, it is as built.
  std::map<std::string, Pace> paces_;
  /// In one launch of the suite, these sides of each case have shown a time that is their CPU time.
  std::map<std::string, std::set<std::size_t>> on_cpu_;
};

}  // namespace lockstep
