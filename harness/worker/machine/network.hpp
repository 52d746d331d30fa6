#pragma once

#include <vector>

#include "base/files.hpp"
#include "model/ranks.hpp"

namespace lockstep {

/// Says where this host's /sys is: $LOCKSTEP_SYSFS, for a container that has it elsewhere.
fs::path sysfs_root();

/// Says whether there is an InfiniBand, RoCE or Slingshot adapter.
bool has_fabric_adapters(const fs::path& sysfs = sysfs_root());

/// Reads their ports. Slingshot's driver hands out old values, so this may wait a second for new
/// ones.
std::vector<AdapterCounters> read_fabric_counters(const fs::path& sysfs = sysfs_root());

/// Gives the interfaces of this process's network namespace, which /sys need not show.
std::vector<AdapterCounters> read_ethernet_counters(const fs::path& net = "/proc/self/net");

}  // namespace lockstep
