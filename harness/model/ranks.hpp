#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// One port of a host, and its counters as they stand.
struct AdapterCounters {
  std::string name;    ///< "mlx5_0", "mlx5_0:2", "cxi1", "eth0"
  std::string fabric;  ///< "InfiniBand", "Slingshot" or "Ethernet"
  bool up = true;
  bool default_route = false;
  bool readable = true;
  int unit = 1;  ///< Bytes for each count.
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
};

/// What went through one port while one side ran.
struct AdapterTraffic {
  std::string host;  ///< Empty for the sum over all hosts.
  std::string name;
  std::string fabric;
  bool up = true;
  bool management = false;
  std::optional<double> sent{};  ///< Bytes. Nothing if the counter was stuck, reset or unreadable.
  std::optional<double> received{};

  bool operator==(const AdapterTraffic&) const = default;
};

using Traffic = std::vector<AdapterTraffic>;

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
