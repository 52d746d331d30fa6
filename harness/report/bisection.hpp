#pragma once

#include <string>

#include "model/bisection.hpp"
#include "model/headline.hpp"
#include "report/terminal.hpp"

namespace lockstep {

std::string render(const Bisection& bisection, const Terminal& terminal);

Headline headline_of(const Bisection& bisection);

}  // namespace lockstep
