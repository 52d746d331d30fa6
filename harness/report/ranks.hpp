#pragma once

#include <string>
#include <vector>

#include "results/comparison.hpp"

/// What differs from rank to rank.
namespace lockstep {

/// A line for each set of ranks that lags in any of the cases; `side` is such as " on the new
/// side".
std::string straggler_lines(const std::vector<const SideSeries*>& cases, const Hosts& hosts,
                            const std::string& side = "");

/// "the peak memory of rank 1 on node7 went from 21.0 MB to 48.2 MB (+129.5%)."
std::string describe_memory(const Comparison& comparison);

}  // namespace lockstep
