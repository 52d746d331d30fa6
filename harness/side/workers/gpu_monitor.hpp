#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/note.hpp"
#include "side/workers/turns.hpp"

namespace lockstep {

/// Keeps count of what may have disturbed the GPUs during a measurement.
class GpuMonitor {
 public:
  /// Forgets the sides of the last round, which have ended.
  void begin_round() { gpus_.clear(); }

  void add_side(std::size_t side, const std::vector<protocol::Hello>& ranks);

  /// From a side's reply to opening a case, while all sides of the round are alive.
  void count_processes(std::size_t side, const protocol::Reply& reply);

  void count_turns(const Sampling& sampling);

  Notes notes() const;

 private:
  std::map<std::size_t, std::vector<std::string>> gpus_;  ///< This holds each rank's, by side.
  std::map<std::string, int> max_strangers_;              ///< They go by GPU.
  int max_ranks_a_gpu_ = 0;
  std::string vendor_;
  bool unwatched_ = false;
  bool uncounted_ = false;
  std::int64_t turns_ = 0;
  std::int64_t dropped_ = 0;
  std::set<std::string> throttling_;
};

}  // namespace lockstep
