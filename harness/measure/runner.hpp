#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "measure/fair_order.hpp"
#include "model/result.hpp"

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
  FairOrder set_up_order{};
};

/// Does the engine's rounds.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Launches the `alive` sides, and fills in their attempts in order, while `proceed` allows. A
  /// failure ends the launches, and leaves the remaining attempts absent.
  virtual void run(std::vector<std::size_t> alive, const std::vector<Assignment*>& assignments,
                   const std::function<bool(const Assignment&)>& proceed) = 0;

  virtual std::vector<std::string> notes() const = 0;
  const Overhead& overhead() const { return overhead_; }
  std::mt19937_64& random() { return random_; }

 protected:
  std::mt19937_64 random_{std::random_device()()};
  FairOrder launch_order_;
  Overhead overhead_;
};

}  // namespace lockstep
