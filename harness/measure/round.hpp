#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "measure/gpu_census.hpp"
#include "measure/probe.hpp"

namespace lockstep {

/// What one side did with one case in one round.
struct Attempt {
  Status status = Status::absent;
  std::string reason;
  Workload workload;
  std::int64_t iterations_per_step = 1;
  Turns turns;
  RankFigures by_rank;
  bool maybe_crowded = false;  ///< It failed in a way that another side's presence can cause.
  bool throttled_out = false;  ///< It failed only because the GPU stayed throttled.
  std::int64_t throttled_turns = 0;
};

struct Assignment {
  std::string name;
  std::int64_t steps = 0;                   ///< In a turn. Calibrated on first use.
  std::map<std::size_t, Attempt> attempts;  ///< An entry for each side that has the case.
};

/// Launches sides and gives them their turns.
class RoundRunner {
 public:
  RoundRunner(const std::vector<ProbedSide>& sides, const Settings& settings);

  /// Launches the `alive` sides together, and fills in their attempts in order, while `proceed`
  /// allows. A failure ends the launches, and leaves the remaining attempts absent.
  void run(std::vector<std::size_t> alive, const std::vector<Assignment*>& assignments,
           const std::function<bool(const Assignment&)>& proceed);

  std::mt19937_64& random() { return random_; }

  const Overhead& overhead() const { return overhead_; }

  /// What disturbed the GPUs, and how the sides' placement differed where the user asked for that.
  std::vector<std::string> notes() const;

 private:
  struct Running;

  void start(Running& running, const std::vector<std::size_t>& alive);
  void sample(Running& running, Assignment& assignment, std::size_t side_cases);
  void check_placement(std::size_t side);

  const std::vector<ProbedSide>& sides_;
  const Settings& settings_;
  std::mt19937_64 random_{std::random_device()()};
  std::map<std::size_t, std::vector<std::string>> placements_;  ///< Each rank's, by side.
  std::string placement_note_;
  GpuCensus gpus_;
  Overhead overhead_;
};

}  // namespace lockstep
