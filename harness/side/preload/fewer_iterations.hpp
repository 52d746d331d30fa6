#pragma once

#include <array>

namespace lockstep::fewer_iterations {

/// This holds "OWN FEWER ADDRESS PROGRAM". Benchmarks that fix their Iterations at OWN get FEWER.
/// ADDRESS is that of `Iterations` in the file PROGRAM, or 0 if that file does not define it.
inline constexpr const char* variable = "LOCKSTEP_FEWER_ITERATIONS";

/// The class left the namespace `internal` in Google Benchmark 1.9.5.
inline constexpr std::array symbols = {"_ZN9benchmark8internal9Benchmark10IterationsEl",
                                       "_ZN9benchmark9Benchmark10IterationsEl"};

}  // namespace lockstep::fewer_iterations
