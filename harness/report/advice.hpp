#pragma once

#include <string>

#include "model/matrix.hpp"
#include "report/terminal.hpp"

namespace lockstep {

/// The best cell for each range of sizes, what speed costs in memory, and lines to paste.
std::string render_advice(const Matrix& matrix, const Terminal& terminal);

}  // namespace lockstep
