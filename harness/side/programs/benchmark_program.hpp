#pragma once

#include <memory>
#include <optional>

#include "side/kinds.hpp"

namespace lockstep {

/// This file runs a Google Benchmark program that is not linked to Lockstep. A launch runs one
/// case, and its repetitions are the turns. Google Benchmark takes its flags from the environment
/// too, which leaves the program its own arguments.

/// Lists the program's cases.
std::optional<Side> probe_benchmark_program(const LaunchSpec& side, std::optional<Error>& refusal);

std::unique_ptr<Driver> make_benchmark_program_driver(DriverSetup setup);

}  // namespace lockstep
