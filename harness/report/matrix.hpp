#pragma once

#include <string>

#include "model/matrix.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const Matrix& matrix, const Terminal& terminal);

}  // namespace lockstep
