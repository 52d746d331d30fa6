#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// This is one port of a host, and its counters as they stand.
struct AdapterCounters {
  std::string name;    ///< It is such as "mlx5_0", "mlx5_0:2", "cxi1", "eth0".
  std::string fabric;  ///< It is "InfiniBand", "Slingshot" or "Ethernet".
  bool up = true;
  bool default_route = false;
  bool readable = true;
  int unit = 1;  ///< Each count stands for so many bytes.
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
};

/// This is what went through one port while one side ran.
struct AdapterTraffic {
  std::string host;  ///< It is empty for the sum over all hosts.
  std::string name;
  std::string fabric;
  bool up = true;
  bool management = false;
  /// They are in bytes. It holds nothing if the counter was stuck, reset or unreadable.
  std::optional<double> sent{};
  std::optional<double> received{};

  bool operator==(const AdapterTraffic&) const = default;
};

using Traffic = std::vector<AdapterTraffic>;

using Hosts = std::vector<std::string>;  ///< This holds each rank's host.

/// This holds what each rank said of one case in one round.
struct RankFigures {
  std::vector<double> seconds;  ///< They are for an iteration, or 0 on a rank that takes no part.
  std::vector<std::int64_t> peak_bytes;  ///< So much has been resident since the launch.
};

/// This says how an iteration's time varies over the ranks that take part.
struct Spread {
  double fastest = 0;
  double median = 0;
  double slowest = 0;
  int slowest_rank = 0;
  std::vector<int> stragglers;  ///< These lie far behind the median rank in every round.
};

/// Gives a text such as "rank 3 on node7", "all 4 ranks on node7", "ranks 0, 1, 2, 3 and 60 more,
/// on 2 hosts".
std::string name_ranks(const std::vector<int>& ranks, const Hosts& hosts);

}  // namespace lockstep
