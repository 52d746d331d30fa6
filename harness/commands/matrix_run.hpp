#pragma once

#include "measure/settings.hpp"
#include "results/matrix.hpp"

namespace lockstep {

enum class MatrixStage { list, build, measure };

/// Builds every cell, and only then runs them all in lock step against the first, as far as
/// `last_stage`. A cell that does not build or start is left out, with its reason.
Matrix run_matrix(std::vector<Setup> cells, MatrixStage last_stage, const Settings& settings);

}  // namespace lockstep
