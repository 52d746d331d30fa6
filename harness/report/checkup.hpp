#pragma once

#include <string>

#include "report/terminal.hpp"
#include "results/checkup.hpp"

namespace lockstep {

std::string render(const Checkup& checkup, const Terminal& terminal);

}  // namespace lockstep
