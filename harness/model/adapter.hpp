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

}  // namespace lockstep
