#pragma once

#include <map>
#include <vector>

#include "model/experiment.hpp"
#include "model/matrix.hpp"
#include "side/launch_spec.hpp"
#include "side/resolve.hpp"
#include "side/side.hpp"

namespace lockstep {

/// If the cells differ in settings, finds the best for each range of sizes, and measures those
/// winners against the reference once more. `sides` holds the cells that ran, by their index.
void add_advice(Matrix& matrix, const std::map<std::size_t, Side>& sides,
                const Experiment& experiment);

enum class MatrixStage { list, build, measure };

struct MatrixRequest {
  std::vector<Setup> cells;
  MatrixStage last_stage;
  SideUse use;
  LaunchOptions launch;
  Experiment experiment;
};

/// Builds every cell, and only then runs them all in lock step against the first. A cell that does
/// not build or start is left out, with its reason.
Matrix run_matrix(MatrixRequest request);

}  // namespace lockstep
