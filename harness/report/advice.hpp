#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/matrix.hpp"

namespace lockstep {

/// The best cell for each range of sizes, what speed costs in memory, and lines to paste.
std::string render_advice(const Matrix& matrix, const Terminal& terminal);

/// The first advice that was confirmed, in a sentence; empty if none was.
std::string best_settings(const Matrix& matrix);

}  // namespace lockstep
