#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/headline.hpp"
#include "results/matrix.hpp"

namespace lockstep {

std::string render(const Matrix& matrix, const Terminal& terminal);

/// Of the cell that moved most.
Headline headline_of(const Matrix& matrix);

}  // namespace lockstep
