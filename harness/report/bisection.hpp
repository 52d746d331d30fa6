#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/bisection.hpp"
#include "results/headline.hpp"

namespace lockstep {

std::string render(const Bisection& bisection, const Terminal& terminal);

Headline headline_of(const Bisection& bisection);

}  // namespace lockstep
