#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// Google Benchmark writes into a benchmark's name how it is run, as in
/// "sort/8/iterations:1/real_time".
namespace lockstep {

std::optional<double> own_min_time(const std::string& name);
std::optional<double> own_iterations(const std::string& name);
bool has_own_warm_up(const std::string& name);

/// Gives the name that a benchmark with its own Iterations would have with that many.
std::string with_own_iterations(std::string name, std::int64_t iterations);

bool is_timed_manually(const std::string& name);

/// Then its least time and its rates go by CPU time, which is Google Benchmark's default.
bool is_timed_by_cpu(const std::string& name);

}  // namespace lockstep
