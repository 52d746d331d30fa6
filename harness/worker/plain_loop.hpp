#pragma once

#include <string>

#include "worker/cpu_meter.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep::worker {

/// Serves a turn of a benchmark with Google Benchmark's own loop. That loop cannot be paused, so
/// each turn is a whole run of it. `first_cpu` is as for idle_during.
protocol::Reply run_plain_loop(const std::string& name, const protocol::Request& turn,
                               CpuMeter& meter, int first_cpu);

}  // namespace lockstep::worker
