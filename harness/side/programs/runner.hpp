#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/experiment.hpp"
#include "side/driver.hpp"
#include "side/probe.hpp"
#include "side/programs/launch.hpp"

namespace lockstep {

/// Measures Google Benchmark programs from outside. A launch runs one case, and its repetitions are
/// the turns. The sides run in slices of time, so that they meet the same noise.
class UnlinkedRunner : public Driver {
 public:
  UnlinkedRunner(const std::vector<Side>& sides, const Experiment& experiment, std::uint64_t seed);

  void run(std::vector<std::size_t> alive, const Placement& placement,
           const std::vector<CaseJob*>& jobs,
           const std::function<bool(const CaseJob&)>& proceed) override;

 private:
  /// What a first launch of each side, alone, has shown of a case.
  struct Pace {
    double longest = 0;   ///< Seconds of a repetition, on the slowest side.
    double off_cpu = 0;   ///< By what share its time and its CPU time differ, at most.
    int repetitions = 0;  ///< In a round.
    std::map<std::size_t, Counters> counters{};
  };

  struct Launched {
    readers::Repetitions repetitions;
    double running_share = 1;  ///< Of its time, that in which it was not stopped.
    Seconds ran{0};
    std::vector<std::string> profiles{};
  };

  using Launches = std::map<std::size_t, Launched>;

  Launches launch(std::vector<std::size_t> sides, BenchmarkOrder order,
                  std::optional<Seconds> slice, bool with_counts = false);
  std::optional<Pace> find_pace(const std::vector<std::size_t>& sides, CaseJob& job);
  void take_round(const std::vector<std::size_t>& sides, Pace& pace, CaseJob& job);
  void add_long_run(const std::vector<std::size_t>& sides, const Pace& pace, CaseJob& job);
  void add_counts(const std::vector<std::size_t>& sides, CaseJob& job);
  static bool record_lacks(const Launches& launches, CaseJob& job);

  const std::vector<Side>& sides_;
  const Method& method_;
  bool may_slice_;
  double min_time_;
  std::map<std::string, Pace> paces_;
};

}  // namespace lockstep
