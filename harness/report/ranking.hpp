#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/result.hpp"

namespace lockstep {

/// One workload's launch configurations in `result`, with their kernels' figures.
std::string render(const Ranking& ranking, const Result& result, const Terminal& terminal);

}  // namespace lockstep
