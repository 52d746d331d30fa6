#pragma once

#include <map>

#include "measure/experiment.hpp"
#include "measure/probe.hpp"
#include "results/matrix.hpp"

namespace lockstep {

/// If the cells differ in settings, finds the best for each range of sizes, and measures those
/// winners against the reference once more. `sides` holds the cells that ran, by their index.
void add_advice(Matrix& matrix, const std::map<std::size_t, ProbedSide>& sides,
                const Experiment& experiment);

}  // namespace lockstep
