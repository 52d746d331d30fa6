#pragma once

#include <string>

#include "model/headline.hpp"
#include "model/matrix.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const Matrix& matrix, const Terminal& terminal);

/// Of the cell that moved most.
Headline headline_of(const Matrix& matrix);

}  // namespace lockstep
