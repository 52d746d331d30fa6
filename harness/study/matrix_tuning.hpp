#pragma once

#include <map>

#include "model/experiment.hpp"
#include "model/matrix.hpp"
#include "side/side.hpp"

namespace lockstep {

/// If the cells differ in settings, finds the best for each range of sizes, and measures those
/// winners against the reference once more. `sides` holds the cells that ran, by their index.
void add_advice(Matrix& matrix, const std::map<std::size_t, Side>& sides,
                const Experiment& experiment);

}  // namespace lockstep
