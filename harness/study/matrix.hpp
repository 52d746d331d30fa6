#pragma once

#include <vector>

#include "model/experiment.hpp"
#include "model/matrix.hpp"
#include "side/launch_spec.hpp"
#include "side/resolve.hpp"

namespace lockstep {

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
