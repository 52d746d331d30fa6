#pragma once

#include "worker/protocol/messages.hpp"

namespace lockstep::protocol {

/// Makes `total` speak for the ranks of `other` as well, in any order.
///
/// For each stratum of a turn it keeps the slowest rank's time, and the ranks' mean for each phase.
/// The turn counts as throttled if any rank's GPU was. The workload is the lowest rank's.
void merge(Reply& total, Reply other);

}  // namespace lockstep::protocol
