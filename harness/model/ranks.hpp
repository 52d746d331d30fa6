#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep {

using Hosts = std::vector<std::string>;  ///< Each rank's.

/// What each rank said of one case in one round.
struct RankFigures {
  std::vector<double> seconds;           ///< For an iteration; 0 on a rank that takes no part.
  std::vector<std::int64_t> peak_bytes;  ///< Resident, since the launch.
};

/// How an iteration's time varies over the ranks that take part.
struct Spread {
  double fastest = 0;
  double median = 0;
  double slowest = 0;
  int slowest_rank = 0;
  std::vector<int> stragglers;  ///< Far behind the median rank in every round.
};

/// "rank 3 on node7", "all 4 ranks on node7", "ranks 0, 1, 2, 3 and 60 more, on 2 hosts"
std::string name_ranks(const std::vector<int>& ranks, const Hosts& hosts);

}  // namespace lockstep
