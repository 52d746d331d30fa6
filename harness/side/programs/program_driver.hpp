#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "side/kinds.hpp"
#include "side/programs/program_launch.hpp"

namespace lockstep {

/// Drives every program that knows nothing of Lockstep. It runs the sides in slices of time where
/// it may, so that they meet the same noise, and otherwise one after another.
class ProgramDriver : public Driver {
 public:
  ProgramDriver(DriverSetup setup, const Abilities& abilities, MakeLaunch make_launch);

  void run(std::vector<std::size_t> sides, const Placement& placement,
           const std::vector<CaseJob*>& jobs, const Proceed& proceed) override;
  void touch_cases(std::size_t side, const std::vector<std::string>& names,
                   Clock::time_point deadline) override;
  std::optional<std::map<std::string, double>> time_in_one_launch(
      std::size_t side, const std::vector<std::string>& names) override;

 private:
  /// What a first launch of each side, alone, has shown of a case.
  struct Pace {
    double longest = 0;   ///< A repetition takes this many seconds on the slowest side.
    double off_cpu = 0;   ///< Its time and its CPU time differ by at most this share.
    int repetitions = 0;  ///< A round has this many.
    std::map<std::size_t, Counters> counters{};
  };

  struct Ended {
    std::unique_ptr<ProgramLaunch> launch;
    TimedProcess run;
  };

  /// One side's launch of one case.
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
  std::optional<Pace> find_pace(const std::vector<std::size_t>& sides, CaseJob& job);
  void take_round(const std::vector<std::size_t>& sides, Pace& pace, CaseJob& job);
  void add_long_run(const std::vector<std::size_t>& sides, const Pace& pace, CaseJob& job);
  void add_counts(const std::vector<std::size_t>& sides, CaseJob& job);
  static bool record_lacks(const Launches& launches, CaseJob& job);

  std::vector<Side> sides_;
  Method method_;
  MakeLaunch make_launch_;
  std::map<std::string, Pace> paces_;
};

}  // namespace lockstep
