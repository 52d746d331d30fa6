#pragma once

#include <string>

#include "model/bisection.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const Bisection& bisection, const Terminal& terminal);

}  // namespace lockstep
